#include "lyco/train/lighting.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <opencv2/imgproc.hpp>

namespace lyco {
namespace {

constexpr double kLampShare = 0.16;
constexpr double kDimShare = 0.14;
constexpr double kFlashShare = 0.07;
constexpr double kBlurShare = 0.1;
constexpr double kNoiseShare = 0.08;
constexpr double kGreyShare = 0.03;
/// With less green than this against red, a green fruit looks as an orange one does by day.
constexpr double kLeastTellingGreen = 0.42;

/// What a grow lamp leaves of red, green and blue.
cv::Vec3d draw_lamp(Random& random) {
  const double kind = random.uniform(0, 1);
  if (kind < 0.65) return {1, random.uniform(0.25, 0.85), random.uniform(0.55, 1.15)};  // LED
  if (kind < 0.8) return {1, random.uniform(0.6, 0.9), random.uniform(0.15, 0.6)};      // Sodium
  return {random.uniform(0.55, 0.9), random.uniform(0.55, 1), 1};                       // Blue
}

void expose(cv::Mat& image, const cv::Vec3d& gains, Random& random) {
  const double gamma = random.log_uniform(0.7, 1.4);
  cv::Mat table(1, 256, CV_8UC3);
  for (int channel = 0; channel < 3; ++channel) {
    const double gain = 255 * gains[channel] * random.log_uniform(0.94, 1.06);
    for (int level = 0; level < table.cols; ++level) {
      table.at<cv::Vec3b>(level)[channel] =
          cv::saturate_cast<uchar>(gain * std::pow(level / 255.0, gamma));
    }
  }
  cv::LUT(image, table, image);
}

void saturate(cv::Mat& image, double saturation) {
  cv::transform(image, image,
                cv::Matx33d::eye() * saturation + cv::Matx33d::all((1 - saturation) / 3));
}

/// Patches from nearly black to burnt out, as near and far leaves are by flash.
void light_unevenly(cv::Mat& image, Random& random) {
  constexpr double kUnit = 128;
  cv::Mat_<cv::Vec3b> knots(3, 3);
  for (cv::Vec3b& knot : knots)
    knot = cv::Vec3b::all(cv::saturate_cast<uchar>(kUnit * random.log_uniform(0.25, 1.9)));
  cv::Mat gains;
  cv::resize(knots, gains, image.size());
  cv::multiply(image, gains, image, 1 / kUnit);
}

/// Out of focus, or smeared along a line.
void blur(cv::Mat& image, Random& random) {
  if (random.chance(0.6)) {
    cv::GaussianBlur(image, image, {}, random.uniform(0.6, 2.2));
    return;
  }
  constexpr int kReach = 4;
  const double angle = random.uniform(0, std::numbers::pi);
  const cv::Point half = cv::Point2d(std::cos(angle), std::sin(angle)) * random.uniform(1, kReach);
  const cv::Point centre(kReach, kReach);
  cv::Mat kernel = cv::Mat::zeros(2 * kReach + 1, 2 * kReach + 1, CV_32F);
  cv::line(kernel, centre - half, centre + half, 1);
  cv::filter2D(image, image, -1, kernel / cv::sum(kernel)[0]);
}

void add_noise(cv::Mat& image, Random& random) {
  cv::Mat noise(image.size(), CV_16SC3);
  const double deviation = random.log_uniform(1.5, 10);
  cv::RNG(random.index(std::numeric_limits<int>::max()))
      .fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(deviation));
  cv::add(image, noise, image, cv::noArray(), CV_8U);
}

}  // namespace

bool relight(cv::Mat& image, Random& random) {
  const bool grey = random.chance(kGreyShare);
  saturate(image, grey ? 0 : random.log_uniform(0.7, 1.3));
  if (random.chance(kFlashShare)) light_unevenly(image, random);
  if (random.chance(kBlurShare)) blur(image, random);

  const bool lamp = !grey && random.chance(kLampShare);
  const cv::Vec3d colour = lamp ? draw_lamp(random) : cv::Vec3d::all(1);
  const bool dim = random.chance(kDimShare);
  const double exposure = dim ? random.log_uniform(0.17, 0.6) : random.log_uniform(0.7, 1.3);
  // A camera makes up for some of the light that a lamp lacks.
  expose(image, colour * exposure * (lamp ? random.uniform(1, 1.35) : 1), random);
  if (random.chance(dim ? 0.75 : kNoiseShare)) add_noise(image, random);
  return !grey && colour[1] >= kLeastTellingGreen;
}

}  // namespace lyco

#include "lyco/train/data/lighting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <span>

#include "lyco/net/model.h"

namespace lyco {
namespace {

// Shares of the crops, at full variety.
constexpr double kGreyShare = 0.02;
constexpr double kHueShare = 0.1;
constexpr double kOtherGreenShare = 0.3;
constexpr double kFlashShare = 0.1;
constexpr double kBlurShare = 0.1;
constexpr double kSharpShare = 0.22;
constexpr double kLampShare = 0.18;
constexpr double kDimShare = 0.1;
constexpr double kToneShare = 0.4;
constexpr double kNoiseShare = 0.08;
constexpr double kCompressedShare = 0.1;

/// With less green than this against red, a green fruit looks as an orange one does by day.
constexpr double kLeastTellingGreen = 0.42;

std::span<cv::Vec3b> pixels_of(cv::Mat& image) { return {image.ptr<cv::Vec3b>(), image.total()}; }

/// What a grow lamp leaves of red, green and blue.
cv::Vec3d draw_lamp(Random& random) {
  const double kind = random.uniform(0, 1);
  if (kind < 0.55) return {1, random.uniform(0.3, 0.9), random.uniform(0.6, 1.4)};  // LED
  if (kind < 0.7) return {1, random.uniform(0.6, 0.9), random.uniform(0.15, 0.6)};  // Sodium
  return {random.uniform(0.55, 0.95), random.uniform(0.55, 1), 1.15};               // Blue
}

/// How a camera maps light to values.
struct ToneCurve {
  double gamma = 1;
  double contrast = 0;  ///< The share of an S-curve.
  double haze = 0;      ///< Where black lands; below 0, shadows are cut off.

  double operator()(double light) const {
    const double value = std::pow(light, gamma);
    return haze + (1 - haze) * std::lerp(value, value * value * (3 - 2 * value), contrast);
  }
};

void expose(cv::Mat& image, const cv::Vec3d& gains, const ToneCurve& curve, Random& random) {
  std::array<cv::Vec3b, 256> table;
  const cv::Vec3d balance{random.log_uniform(0.94, 1.06), 1, random.log_uniform(0.9, 1.12)};
  for (int level = 0; cv::Vec3b& value : table)
    value = 255 * curve(level++ / 255.0) * gains.mul(balance);
  for (cv::Vec3b& pixel : pixels_of(image))
    pixel = {table[pixel[0]][0], table[pixel[1]][1], table[pixel[2]][2]};
}

/// `angle` turns all hues about the grey axis.
void change_colours(cv::Mat& image, double saturation, double angle) {
  const cv::Matx33d grey = cv::Matx33d::all(1.0 / 3);
  const cv::Matx33d quarter_turn =
      cv::Matx33d(0, -1, 1, 1, 0, -1, -1, 1, 0) * std::numbers::inv_sqrt3;
  cv::transform(image, image,
                grey + saturation * (std::cos(angle) * (cv::Matx33d::eye() - grey) +
                                     std::sin(angle) * quarter_turn));
}

/// Makes greens bluer, paler or yellower, as varieties and cameras do. Orange and red stay.
void change_greens(cv::Mat& image, Random& random) {
  const int to_red = cvRound(256 * random.uniform(-0.4, 0.3));
  const int to_blue = cvRound(256 * random.uniform(-0.15, 1));
  for (cv::Vec3b& pixel : pixels_of(image)) {
    const int green =
        std::clamp(4 * (pixel[1] - pixel[0]) + 24, 0, std::max(pixel[1] - pixel[2], 0));
    pixel[0] = cv::saturate_cast<uchar>(pixel[0] + green * to_red / 256);
    pixel[2] = cv::saturate_cast<uchar>(pixel[2] + green * to_blue / 256);
  }
}

/// Patches from nearly black to burnt out, as near and far leaves are by flash.
void light_unevenly(cv::Mat& image, Random& random) {
  constexpr double kUnit = 128;
  cv::Mat_<cv::Vec3b> knots(3, 3);
  for (cv::Vec3b& knot : knots)
    knot = cv::Vec3b::all(cv::saturate_cast<uchar>(kUnit * random.log_uniform(0.35, 1.7)));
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

/// Unsharp masking, as phones do it.
void sharpen(cv::Mat& image, Random& random) {
  const int width = 3 + 2 * random.index(3);
  const double amount = random.uniform(0.4, 2);
  cv::Mat soft;
  cv::blur(image, soft, {width, width});
  cv::addWeighted(image, 1 + amount, soft, -amount, 0, image);
}

void add_noise(cv::Mat& image, Random& random) {
  // Drawing a number for each pixel would take longer than all else, so rows are cut from one list.
  constexpr int kUnit = 16;
  constexpr int kStarts = 1 << 16;
  static const cv::Mat kNoise = [] {
    cv::Mat noise(1, kStarts + 3 * kMaxNetworkSize, CV_8U);
    cv::RNG(1).fill(noise, cv::RNG::NORMAL, 128, kUnit);
    return noise;
  }();
  const double gain = random.log_uniform(1.5, 10) / kUnit;
  for (int y = 0; y < image.rows; ++y) {
    const cv::Mat row = image.row(y).reshape(1);
    const int start = random.index(kStarts);
    cv::addWeighted(row, 1, kNoise.colRange(start, start + row.cols), gain, -128 * gain, row);
  }
}

void compress(cv::Mat& image, Random& random) {
  std::vector<uchar> bytes;
  cv::imencode(".jpg", image, bytes, {cv::IMWRITE_JPEG_QUALITY, 20 + random.index(50)});
  image = cv::imdecode(bytes, cv::IMREAD_COLOR);
}

}  // namespace

bool relight(cv::Mat& image, double variety, Random& random) {
  const auto varies = [&](double share) { return random.chance(variety * share); };
  if (varies(kOtherGreenShare)) change_greens(image, random);
  const bool grey = varies(kGreyShare);
  const bool turned = varies(kHueShare);
  const double saturation =
      grey ? 0 : random.log_uniform(0.8 - 0.15 * variety, 1.2 + 0.3 * variety);
  change_colours(image, saturation, random.normal(turned ? 0.9 : 0.02));
  if (varies(kFlashShare)) light_unevenly(image, random);
  if (varies(kBlurShare)) {
    blur(image, random);
  } else if (varies(kSharpShare)) {
    sharpen(image, random);
  }

  const bool lamp = !grey && varies(kLampShare);
  const cv::Vec3d colour = lamp ? draw_lamp(random) : cv::Vec3d::all(1);
  const bool dim = varies(kDimShare);
  const double exposure = dim ? random.log_uniform(0.17, 0.6) : random.log_uniform(0.75, 1.3);
  const ToneCurve curve = varies(kToneShare)
                              ? ToneCurve{random.log_uniform(0.5, 1.5), random.uniform(-0.3, 1),
                                          random.uniform(-0.12, 0.18)}
                              : ToneCurve{random.log_uniform(0.75, 1.3)};
  // A camera makes up for some of the light that a lamp lacks.
  expose(image, colour * exposure * (lamp ? random.uniform(1, 1.35) : 1), curve, random);
  if (dim ? random.chance(0.75) : varies(kNoiseShare)) add_noise(image, random);
  if (varies(kCompressedShare)) compress(image, random);
  return !grey && !turned && colour[1] >= kLeastTellingGreen;
}

}  // namespace lyco

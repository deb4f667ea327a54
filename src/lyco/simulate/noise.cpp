#include "lyco/simulate/noise.h"

#include <opencv2/imgproc.hpp>

namespace lyco::sim {

cv::Mat_<float> smooth_noise(cv::Size size, double grain, Random& random) {
  constexpr double kLostToInterpolation = 1.5;
  cv::Mat_<float> knots(cvCeil(size.height / grain) + 1, cvCeil(size.width / grain) + 1);
  cv::RNG(random.index(1U << 30U)).fill(knots, cv::RNG::NORMAL, 0, kLostToInterpolation);
  cv::Mat_<float> noise;
  cv::resize(knots, noise, size, 0, 0, cv::INTER_LINEAR);
  return noise;
}

}  // namespace lyco::sim

#include "lyco/simulate/stereo.h"

#include <opencv2/imgproc.hpp>

#include "lyco/simulate/noise.h"

namespace lyco::sim {
namespace {

// A D435 matches at about half the resolution of its colour image.
constexpr double kBaselineMm = 50;
constexpr double kMatchingFocalPx = 425;
/// With this, depth is off by 2.4 mm at half a metre, and by four times that at a metre.
constexpr double kDisparityErrorPx = 0.2;
constexpr double kNearestReadingMm = 190;
constexpr double kFarthestReadingMm = 4000;

/// A matching window that straddles an edge mostly takes the nearer side, and smears the step.
cv::Mat_<float> bleed(const cv::Mat_<float>& nearness, const cv::Mat_<float>& fattened,
                      Random& random) {
  cv::Mat_<float> bled = smooth_noise(nearness.size(), 6, random);
  for (int i = 0, count = bled.size().area(); i < count; ++i) {
    const bool takes_nearer = bled[0][i] > -0.3F && fattened[0][i] > 1.02F * nearness[0][i];
    bled[0][i] = takes_nearer ? fattened[0][i] : nearness[0][i];
  }
  cv::Mat_<float> smeared;
  cv::GaussianBlur(bled, smeared, {3, 3}, 0);
  return smeared;
}

}  // namespace

cv::Mat measure_depth(const View& view, double unit_mm, Random& random) {
  const cv::Mat_<float> nearness = coarse_nearness(view);
  const cv::Size size = nearness.size();
  cv::Mat_<float> fattened;
  cv::dilate(nearness, fattened, cv::Mat::ones(5, 5, CV_8U));
  cv::Mat_<float> read = bleed(nearness, fattened, random);
  cv::Mat_<uchar> unseen;  // By the second lens.
  cv::morphologyEx(hidden_from(nearness, {-view.intrinsics.fx / 2 * kBaselineMm, 0}), unseen,
                   cv::MORPH_CLOSE, {});

  const double error = kDisparityErrorPx / (kMatchingFocalPx * kBaselineMm);
  cv::scaleAdd(smooth_noise(size, 5, random), 0.8 * error, read, read);
  cv::scaleAdd(smooth_noise(size, 40, random), 0.6 * error, read, read);

  const cv::Mat_<float> doubt = smooth_noise(size, 12, random);
  cv::Mat_<std::uint16_t> depth(size, 0);
  const double farthest_mm = std::min(kFarthestReadingMm, unit_mm * UINT16_MAX);
  for (int i = 0; i < size.area(); ++i) {
    // Patches find no match anywhere, and more often beside an edge.
    const bool at_edge = fattened[0][i] > 1.15F * nearness[0][i];
    const double depth_mm = 1 / read[0][i];
    if (unseen[0][i] != 0 || doubt[0][i] > (at_edge ? 0.6F : 1.8F)) continue;
    if (depth_mm < kNearestReadingMm || depth_mm > farthest_mm) continue;
    depth[0][i] = cv::saturate_cast<std::uint16_t>(depth_mm / unit_mm);
  }
  cv::resize(depth, depth, view.nearness.size(), 0, 0, cv::INTER_NEAREST);
  return depth;
}

cv::Mat depth_picture(const cv::Mat& depth, double unit_mm) {
  // The paper's scale is unknown. This one puts its cut-off of 120 at 900 mm.
  cv::Mat picture;
  depth.convertTo(picture, CV_8U, -0.15 * unit_mm, 255);
  picture = cv::max(picture, 1);
  return picture.setTo(0, depth == 0);
}

}  // namespace lyco::sim

#include "lyco/tracking/tracked_frame.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/measure/depth_filter.h"

namespace lyco {
namespace {

constexpr int kMostDegreesOffSquare = 70;

}  // namespace

cv::Affine3d row_from_camera(const Camera& camera, const Place& place) {
  if (place.pose) return {cv::Matx44d(place.pose->data())};
  const double heading = place.heading;
  const cv::Affine3d row_from_trolley(cv::Matx33d::diag({heading, heading, 1}),
                                      cv::Vec3d(place.position_mm, 0, 0));
  return row_from_trolley * trolley_from_camera(camera);
}

bool faces_a_row(const cv::Matx33d& row_from_camera) {
  return std::abs(row_from_camera(1, 2)) >=
         std::cos((kMostDegreesOffSquare + 0.01) * std::numbers::pi / 180);
}

int facing(const Camera& camera, int heading) {
  const cv::Matx33d rotation = trolley_from_camera(camera).rotation();
  if (!faces_a_row(rotation)) {
    throw Error(
        "camera \"{}\" does not face a row: its rotation_deg turns it more than {} degrees from "
        "level and square to the rail",
        camera.name, kMostDegreesOffSquare);
  }
  return rotation(1, 2) > 0 ? heading : -heading;
}

Intrinsics typical_lens(cv::Size size) {
  const double focal = 0.72 * std::max(size.width, size.height);
  return {focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0};
}

cv::Mat coarse_depth(const cv::Mat& depth, const Camera& camera) {
  constexpr double kSamples = 1300;
  const std::optional<double> scale_mm = depth_scale_mm(depth, camera);
  if (!scale_mm) return {};
  cv::Mat samples;
  const double factor = std::sqrt(kSamples / static_cast<double>(depth.total()));
  cv::resize(depth, samples, scale_size(depth.size(), factor), 0, 0, cv::INTER_NEAREST_EXACT);
  samples.convertTo(samples, CV_8U, *scale_mm / kCoarseDepthStepMm);
  return samples;
}

}  // namespace lyco

#include "lyco/tracking/survey_frame.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/core/image.h"
#include "lyco/measure/depth_filter.h"

namespace lyco {

Intrinsics SurveyFrame::lens() const {
  // The long side spans 70 degrees, as with a D435 and most phones.
  const double focal = 0.72 * std::max(size.width, size.height);
  return lens_of(camera).value_or(
      Intrinsics{focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0});
}

cv::Affine3d row_from_camera(const SurveyFrame& frame) {
  const Place& placement = frame.placement;
  const double heading = placement.heading;
  const cv::Affine3d row_from_trolley(cv::Matx33d::diag({heading, heading, 1}),
                                      cv::Vec3d(placement.position_mm, 0, frame.rise_mm));
  return row_from_trolley * trolley_from_camera(frame.camera);
}

int facing(const Camera& camera, int heading) {
  constexpr int kMostDegrees = 70;
  const double across = trolley_from_camera(camera).rotation()(1, 2);
  if (std::abs(across) < std::cos((kMostDegrees + 0.01) * std::numbers::pi / 180)) {
    throw Error(
        "camera \"{}\" does not face a row: its rotation_deg turns it more than {} degrees from "
        "level and square to the rail",
        camera.name, kMostDegrees);
  }
  return across > 0 ? heading : -heading;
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

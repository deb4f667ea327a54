#include "lyco/pipeline/frame_analyzer.h"

#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/measure/markers.h"
#include "lyco/measure/measurement.h"
#include "lyco/tracking/survey_frame.h"

namespace lyco {
namespace {

bool is_black(const cv::Mat& image) {
  constexpr double kDarkest = 8;
  cv::Mat samples;
  cv::resize(image, samples, {32, 32}, 0, 0, cv::INTER_NEAREST);
  return cv::norm(samples, cv::NORM_INF) < kDarkest;
}

void prepare_for_survey(const Pixels& pixels, FrameResult& result) {
  for (const Detection& detection : result.detections)
    result.sightings.push_back(sighting_of(detection, pixels));
  if (result.frame.number && pixels.depth.empty()) result.markers = find_markers(pixels.colour);
  result.coarse_depth = coarse_depth(pixels.depth, result.frame.camera);
  if (result.detections.empty() && is_black(pixels.colour)) result.flaw = "dark";
  if (result.frame.number && pixels.depth.empty()) result.corners = find_corners(pixels.colour);
}

}  // namespace

std::string DetectorInfo::description() const {
  if (!runs_model()) return "Fruit from " + options.detections;
  return fmt::format(
      "{}, score at least {}",
      options.model == kClassicalName ? "Classical method" : "Model " + options.model,
      options.min_score.value_or(0));
}

FrameAnalyzer::FrameAnalyzer(DetectorInfo info, Detect detect)
    : info_(std::move(info)), grader_(info_.grader()), detect_(std::move(detect)) {
  info_.options.ripe_by = ripe_by_name(grader_.ripe_by());
}

FrameResult FrameAnalyzer::analyze(const Frame& frame, const Pixels& pixels, Task task) const {
  require_fit(pixels, frame.camera);
  const bool surveyed = task == Task::kSurvey;
  FrameResult result{
      .frame = frame, .size = pixels.colour.size(), .has_depth = !pixels.depth.empty()};
  result.detections =
      detect_(frame, pixels.colour, surveyed || frame.number ? Capture::kFrame : Capture::kPhoto);
  grader_.grade(pixels.colour, result.detections);
  measure(result.detections, pixels.depth, frame.camera,
          surveyed ? Discs::kAlways : Discs::kForSizes);
  if (surveyed) prepare_for_survey(pixels, result);
  return result;
}

void require_fit(const Pixels& pixels, const Camera& camera) {
  const cv::Size size = image_size_of(camera);
  if (!size.empty() && size != pixels.colour.size()) {
    throw Error("is {}x{}, but the rig's camera \"{}\" takes {}x{}", pixels.colour.cols,
                pixels.colour.rows, camera.name, size.width, size.height);
  }
  require_usable_cut_off(pixels.depth, camera);
}

}  // namespace lyco

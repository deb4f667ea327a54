#include "lyco/pipeline/frame_analyzer.h"

#include "lyco/core/error.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/measure/frame_quality.h"
#include "lyco/measure/markers.h"
#include "lyco/tracking/tracked_frame.h"

namespace lyco {
namespace {

DetectorInfo with_ripe_classes(DetectorInfo info) {
  if (!info.options.ripe_classes.empty() && info.options.ripe_by == "colour")
    throw UsageError("--ripe-classes and --ripe-by colour contradict each other; give one");
  choose_ripe_classes(info.classes, info.options.ripe_classes);
  return info;
}

void judge_for_survey(const Pixels& pixels, FrameResult& result) {
  result.flaw = picture_flaw(pixels.colour, result.detections);
  if (!result.flaw && is_unfit(result.depth_fit)) result.flaw = fault_of(result.depth_fit).cause;
  result.colour_fingerprint = fingerprint_of(pixels.colour);
  if (!result.detections.empty()) result.depth_fingerprint = fingerprint_of(pixels.depth);
}

void prepare_for_survey(const Pixels& pixels, FrameResult& result) {
  for (const Detection& detection : result.detections)
    result.sightings.push_back(sighting_of(detection, pixels));
  if (result.frame.number && pixels.depth.empty()) result.markers = find_markers(pixels.colour);
  result.coarse_depth = coarse_depth(pixels.depth, result.frame.camera);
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
    : info_(with_ripe_classes(std::move(info))),
      kinds_(kinds_of(info_.classes)),
      grader_(info_.grader()),
      detect_(std::move(detect)) {
  info_.options.ripe_by = ripe_by_name(grader_.ripe_by());
}

FrameResult FrameAnalyzer::analyze(const Frame& frame, const Pixels& pixels, Task task) const {
  require_fit(pixels, frame.camera);
  const bool surveyed = task == Task::kSurvey;
  FrameResult result{.frame = frame, .size = pixels.colour.size()};
  result.detections =
      detect_(frame, pixels.colour, surveyed || frame.number ? Capture::kFrame : Capture::kPhoto);
  grader_.grade(pixels.colour, result.detections);
  const cv::Mat depth = without_saturation(pixels.depth);
  const Pixels used{pixels.colour,
                    measure_in(depth, surveyed ? Discs::kAlways : Discs::kForSizes, result)};
  result.has_depth = !used.depth.empty();
  if (surveyed) {
    judge_for_survey({pixels.colour, depth}, result);
    prepare_for_survey(used, result);
  } else if (is_unfit(result.depth_fit) && frame.camera.foreground_mm) {
    result.failure = fault_of(result.depth_fit).message();
  }
  return result;
}

cv::Mat FrameAnalyzer::measure_in(const cv::Mat& depth, Discs discs, FrameResult& result) const {
  const Camera& camera = result.frame.camera;
  measure(result.detections, depth, camera, discs);
  std::vector<const Detection*> fruit;
  for (const Detection& one : result.detections) {
    if (kinds_[one.class_index] == 0) fruit.push_back(&one);
  }
  result.depth_fit = judge_depth(fruit, depth, camera);
  if (!is_unfit(result.depth_fit)) return depth;
  measure(result.detections, {}, camera, discs);
  return {};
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

#include "lyco/api/in_memory.h"

#include <array>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/io/rig_file.h"
#include "lyco/pipeline/options.h"
#include "lyco/sources/analyzers.h"
#include "lyco/tracking/tracked_frame.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

using api::Format;

constexpr double kFarthestPlaceMm = 1e9;

void require(bool holds, const char* message) {
  if (!holds) throw UsageError("{}", message);
}

/// Turns an Error of `body` into a fault of the argument `name`.
template <typename Body>
void check_argument(const char* name, const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    throw UsageError("{}: {}", name, error.what());
  }
}

cv::Mat view_of(const char* name, const api::Image& image) {
  constexpr std::array kTypes{CV_8UC3, CV_8UC3, CV_16U, CV_32F, CV_8U};
  const int type = kTypes.at(static_cast<std::size_t>(image.format));
  check_argument(name, [&] {
    checked_image_size(image.width, image.height);
    if (image.row_bytes != 0 &&
        (image.row_bytes < std::size_t{1} * image.width * CV_ELEM_SIZE(type) ||
         image.row_bytes % CV_ELEM_SIZE1(type) != 0)) {
      throw Error("a row of {} pixels cannot have {} bytes", image.width, image.row_bytes);
    }
  });
  return {image.height, image.width, type, const_cast<void*>(image.data), image.row_bytes};
}

Pixels pixels_of(const api::Image& colour, const api::Image& depth) {
  require(colour.data != nullptr && colour.format <= Format::kBgr8,
          "colour: needs pixels in kRgb8 or kBgr8");
  Pixels pixels{view_of("colour", colour)};
  if (colour.format == Format::kBgr8)
    cv::cvtColor(std::exchange(pixels.colour, {}), pixels.colour, cv::COLOR_BGR2RGB);
  if (depth.data == nullptr) return pixels;
  require(depth.format >= Format::kDepth16, "depth: needs one of the depth formats");
  pixels.depth = view_of("depth", depth);
  require(pixels.depth.size() == pixels.colour.size(),
          "depth: has another size than colour; align it to colour");
  if (depth.format == Format::kDepthMetres) pixels.depth = clean_metres(pixels.depth);
  return pixels;
}

void check_pose(const cv::Affine3d& pose) {
  constexpr double kRounding = 0.005;
  const cv::Matx33d rotation = pose.rotation();
  require(cv::checkRange(pose.matrix, true, nullptr, -kFarthestPlaceMm, kFarthestPlaceMm),
          "pose: holds a number that is no place along a row");
  require(cv::norm(pose.matrix.row(3) - cv::Matx14d(0, 0, 0, 1)) < kRounding,
          "pose: its last row is not 0, 0, 0, 1; give the matrix row by row");
  require(cv::norm(rotation * rotation.t() - cv::Matx33d::eye()) < kRounding &&
              cv::determinant(rotation) > 0,
          "pose: is not rigid; its first three rows and columns must be a rotation");
  require(faces_a_row(rotation),
          "pose: the camera does not face a row; x runs along the row, y to the left and z up");
}

/// With a pose, its position is the pose's.
Place checked(Place place) {
  if (place.pose) {
    const cv::Affine3d pose = row_from_camera({}, place);
    check_pose(pose);
    place.position_mm = pose.translation()[0];
    place.heading = 1;
  }
  require(std::abs(place.position_mm) < kFarthestPlaceMm, "position_mm is no place along a row");
  require(std::abs(place.heading) == 1, "heading is 1 or -1");
  return place;
}

/// Gives `name` the spelling that it first came in.
void respell(std::string& name, std::map<std::string, std::string>& spellings) {
  name = spellings.try_emplace(name_key(name), name).first->second;
}

}  // namespace

FrameAnalyzer analyzer_for_memory(const DetectorOptions& options, Progress& progress) {
  require(options.detections.empty(),
          "detections are paired with files by name, so frames in memory cannot use them");
  return load_analyzer(options, progress);
}

FrameResult analyze_images(const FrameAnalyzer& analyzer, const Frame& frame,
                           const api::Image& colour, const api::Image& depth, Task task) {
  check_argument("camera", [&] { check_camera(frame.camera); });
  const Pixels pixels = pixels_of(colour, depth);
  check_argument("the frame", [&] { require_fit(pixels, frame.camera); });
  return analyzer.analyze(frame, pixels, task);
}

SharedSurvey::SharedSurvey(FrameAnalyzer analyzer, const SurveyOptions& options)
    : analyzer_(std::move(analyzer)),
      options_(options),
      survey_(analyzer_.info().grader(), options, SourceKind::kFramesTable,
              options.rig.empty() ? Rig() : read_rig(options.rig)) {
  check_survey_options(options);
  result();  // So that a fault in the layout shows before the work.
}

FrameResult SharedSurvey::add(const Place& place, const api::Image& colour, const api::Image& depth,
                              const Camera& camera) {
  Place own = checked(place);
  FrameResult result =
      analyze_images(analyzer_, {.camera = camera, .place = own}, colour, depth, Task::kSurvey);
  FrameResult found{.detections = result.detections, .depth_fit = result.depth_fit};
  const std::scoped_lock lock(mutex_);
  respell(own.row, row_spellings_);
  respell(own.side, side_spellings_);
  result.frame.place = own;
  result.frame.name = fmt::format("#{}", survey_.totals().images);
  survey_.add(std::move(result));
  return found;
}

SurveyResult SharedSurvey::result() const {
  // Counting takes a while, so it is done on a copy while more frames come in.
  std::unique_lock lock(mutex_);
  Survey survey = survey_;
  lock.unlock();
  CollectedWarnings of_layout;
  const Layout layout =
      options_.plots.empty() ? Layout() : read_layout(options_.plots, survey.rows(), of_layout);
  require_stretches(layout, options_.plots);
  SurveyResult result = survey.result(layout);
  result.warnings.insert(result.warnings.end(), of_layout.all.begin(), of_layout.all.end());
  return result;
}

}  // namespace lyco

#include "lyco/lyco.h"

#include <cmath>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "lyco/api/in_memory.h"
#include "lyco/core/error.h"
#include "lyco/core/version.h"
#include "lyco/io/rig_file.h"
#include "lyco/run/detect.h"
#include "lyco/run/survey.h"

namespace lyco::api {
namespace {

/// Calls `body`, and throws a bad argument as the standard's exception for that.
template <typename Body>
auto guarded(const Body& body) {
  try {
    return body();
  } catch (const UsageError& error) {
    throw std::invalid_argument(error.what());
  }
}

std::vector<Fruit> fruit_of(const FrameResult& result, const std::vector<FruitClass>& classes) {
  std::vector<Fruit> all;
  for (const Detection& own : result.detections) {
    const cv::Rect box = own.mask.bounds();
    Fruit& fruit = all.emplace_back(Fruit{own.score, classes[own.class_index].name, own.ripe,
                                          own.red_fraction, box.x, box.y, box.width, box.height,
                                          own.mask.area(), std::vector<std::uint8_t>(box.area()),
                                          own.foreground, own.depth_mm});
    cv::min(own.mask.patch(), 1, cv::Mat(box.size(), CV_8U, fruit.mask.data()));
    if (is_unfit(result.depth_fit)) fruit.depth_problem = fault_of(result.depth_fit).message();
    if (!own.sphere) continue;
    const auto& [centre, diameter] = *own.sphere;
    fruit.diameter_mm = diameter;
    fruit.diameter_error_mm = diameter * own.disc.relative_error;
    fruit.centre_mm = {centre.x, centre.y, centre.z};
  }
  return all;
}

Outcome outcome_of(const Totals& totals, const CollectedWarnings& warnings) {
  return {totals.images, totals.failed(), totals.fruit, 0, warnings.all};
}

Outcome outcome_of(const SurveyResult& result, const CollectedWarnings& warnings) {
  return {result.totals.images, result.totals.failed(), result.sums.fruit_count,
          result.sums.without_count(), warnings.all};
}

}  // namespace

const char* version() { return kVersion; }

std::vector<Camera> read_rig(const std::string& path) { return lyco::read_rig(path).cameras; }

struct Detector::State : FrameAnalyzer {};

Detector::Detector(const Options& options) {
  Progress silent;
  state_ = std::make_shared<State>(guarded([&] { return analyzer_for_memory(options, silent); }));
}

std::vector<Fruit> Detector::detect(const Image& colour, const Image& depth,
                                    const Camera& camera) const {
  return guarded([&] {
    return fruit_of(analyze_images(*state_, {.camera = camera}, colour, depth, Task::kDetect),
                    state_->info().classes);
  });
}

struct Survey::State : SharedSurvey {
  using SharedSurvey::SharedSurvey;
};

Survey::Survey(const Detector& detector, const SurveyOptions& options)
    : state_(guarded([&] { return std::make_shared<State>(*detector.state_, options); })) {}

std::vector<Fruit> Survey::add(const Place& place, const Image& colour, const Image& depth,
                               const Camera& camera) {
  return guarded(
      [&] { return fruit_of(state_->add(place, colour, depth, camera), state_->classes()); });
}

SurveySummary Survey::summary() const {
  const SurveyResult result = state_->result();
  SurveySummary summary{.warnings = result.warnings};
  for (std::size_t i = 0; const lyco::CountedFruit& own : result.counted.fruit) {
    const std::optional<int> plot = result.sums.plot_of[i];
    summary.fruit.push_back(
        {own.row, own.side, own.x_mm, own.y_mm, own.z_mm, result.sums.diameter_mm[i],
         result.sums.weight_g[i], state_->classes()[own.class_index].name, own.ripe,
         static_cast<int>(own.views.size()), plot ? result.sums.plots[*plot].plot.name : "",
         own.diameter_error_mm, own.confidence});
    ++i;
  }
  for (const PlotSum& sum : result.sums.plots) {
    const PlotFigures& whole = sum.whole;
    summary.plots.push_back(
        {sum.plot.name, sum.coverage.has_extent ? sum.coverage.whole : std::nan(""), whole.count,
         whole.ripe, whole.unripe, whole.weight_kg, whole.ripe_weight_kg, whole.median_diameter_mm,
         sum.coverage.height, sum.problem});
  }
  return summary;
}

Outcome detect_files(const std::vector<std::string>& inputs, const std::string& out,
                     const DetectOptions& options, const Options& detector) {
  CollectedWarnings warnings;
  return guarded([&] {
    return outcome_of(detect({inputs.begin(), inputs.end()}, out, options, detector, warnings),
                      warnings);
  });
}

Outcome survey_run(const std::string& run, const std::string& out, const SurveyOptions& options,
                   const Options& detector) {
  CollectedWarnings warnings;
  return guarded(
      [&] { return outcome_of(survey(run, out, options, detector, warnings), warnings); });
}

}  // namespace lyco::api

#include "lyco/study/methods.h"

#include <tbb/parallel_for.h>

#include <mutex>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"
#include "lyco/core/stopwatch.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/measure/depth_filter.h"

namespace lyco {
namespace {

/// What one method found in one image.
struct Trial {
  LabelledImage found;
  double ms = 0;
};

/// A trial for each contender, each followed by one with the depth filter if there is depth.
std::vector<Trial> try_all(const std::vector<Contender>& contenders, const cv::Mat& pixels,
                           const cv::Mat& depth, const Camera& camera) {
  std::vector<Trial> trials;
  for (const Contender& contender : contenders) {
    const Stopwatch finding;
    const std::vector<Detection> fruit =
        contender.analyzer.analyze({}, {pixels}, Task::kDetect).detections;
    Trial trial{.ms = 1000 * finding.seconds()};
    for (const Detection& one : fruit) {
      trial.found.instances.emplace_back(Instance::of(one)).class_index =
          one.ripe.value_or(false) ? kRipeClass : kUnripeClass;
    }
    trials.push_back(trial);
    if (depth.empty()) continue;
    const Stopwatch filtering;
    std::erase_if(trial.found.instances, [&](const Instance& instance) {
      return instance.mask && is_foreground(depth, *instance.mask, camera) == false;
    });
    trial.ms += 1000 * filtering.seconds();
    trials.push_back(std::move(trial));
  }
  return trials;
}

}  // namespace

std::vector<Method> list_methods(const std::vector<Contender>& contenders, bool has_depth) {
  std::vector<Method> methods;
  for (const auto& [name, analyzer] : contenders) {
    const DetectorInfo& info = analyzer.info();
    Method method{name, false, info.description(), info.options.ripe_by.value_or(""),
                  info.options.model == kClassicalName};
    methods.push_back(method);
    method.depth_filter = true;
    if (has_depth) methods.push_back(method);
  }
  return methods;
}

void run_methods(const std::vector<Contender>& contenders, const Labels& truth,
                 const std::optional<DepthSet>& depth, std::size_t example, Study& study,
                 Progress& progress) {
  std::vector<std::vector<double>> times(study.methods.size());
  std::mutex mutex;
  tbb::parallel_for(std::size_t{0}, truth.images.size(), [&](std::size_t i) {
    const LabelledImage& image = truth.images[i];
    const cv::Mat pixels = load_image(truth, image);
    if (is_grey(pixels)) {
      throw Error("{}: image {}: is grey, so ripe cannot be told from unripe",
                  truth.source.string(), image.name);
    }
    const std::vector<Trial> trials =
        depth ? try_all(contenders, pixels, depth->read(i, image), depth->camera(image))
              : try_all(contenders, pixels, {}, {});
    if (i == example) {
      study.example_pixels = pixels;
      study.example_labels = image;
      for (std::size_t m = 0; m < trials.size(); ++m) {
        study.methods[m].example = trials[m].found;
      }
    }
    const std::scoped_lock lock(mutex);
    for (std::size_t m = 0; m < trials.size(); ++m) {
      Method& method = study.methods[m];
      method.all.add(image, trials[m].found);
      if (!image.camera.empty()) method.by_camera[image.camera].add(image, trials[m].found);
      times[m].push_back(trials[m].ms);
    }
    const std::size_t done = times.front().size();
    progress.advance(static_cast<double>(done) / static_cast<double>(truth.images.size()),
                     fmt::format("{} of {} images", done, truth.images.size()));
  });
  for (std::size_t m = 0; m < times.size(); ++m) {
    study.methods[m].ms_per_frame = median(std::move(times[m])).value_or(0);
  }
}

}  // namespace lyco

#include "lyco/study/compare.h"

#include <tbb/parallel_for.h>

#include <mutex>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/detect/classical.h"
#include "lyco/formats/output_folder.h"
#include "lyco/formats/rig_file.h"
#include "lyco/labels/pairing.h"
#include "lyco/labels/pixels.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/measure/median.h"
#include "lyco/study/contender.h"
#include "lyco/study/depth_set.h"
#include "lyco/study/study_output.h"
#include "lyco/study/test_set.h"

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
    const std::vector<Fruit> fruit = contender.finder.find({}, pixels);
    Trial trial{.ms = 1000 * finding.seconds()};
    for (const Fruit& one : fruit) {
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

std::size_t choose_example(const Labels& truth, const std::string& name) {
  if (!name.empty()) {
    if (const auto index = pair_names({name}, names_of(truth.images)).front()) return *index;
    throw Error("{}: has no image {} for --example; its names are like {}", truth.source.string(),
                name, truth.images.front().name);
  }
  const auto variety = [](const LabelledImage& image) {
    const auto ripe = std::ranges::count(image.instances, kRipeClass, &Instance::class_index);
    return std::pair(std::min(ripe, std::ssize(image.instances) - ripe), image.instances.size());
  };
  return std::ranges::max_element(truth.images, {}, variety) - truth.images.begin();
}

std::vector<Method> list_methods(const std::vector<Contender>& contenders, bool has_depth) {
  std::vector<Method> methods;
  for (const auto& [name, finder] : contenders) {
    Method method{name, false, finder.description, ripe_by_name(finder.grader.ripe_by()),
                  finder.record["model"]["name"] == kClassicalName};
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
      study.true_pictures = draw_example(pixels, image);
      for (std::size_t m = 0; m < trials.size(); ++m) {
        study.methods[m].pictures = draw_example(pixels, trials[m].found);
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

/// Without a rig, the depth has to be like the paper's.
Rig choose_rig(const CompareOptions& options, const Labels& truth, Study& study) {
  if (!options.rig.empty()) return read_rig(options.rig);
  Rig rig = paper_rig();
  for (const LabelledImage& image : truth.images) {
    if (rig.find(image.camera) != nullptr) continue;
    throw UsageError(
        "--depth needs --rig for the cut-offs: image {} is from none of the paper's cameras, {}",
        image.name, rig.names());
  }
  std::string cut_offs;
  for (const Camera& camera : rig.cameras) {
    cut_offs +=
        fmt::format("{} for camera {}, ", camera.foreground_intensity.value_or(0), camera.name);
  }
  study.warnings.push_back(fmt::format(
      "The depth cut-offs are unconfirmed: {}from second-hand notes on the paper's Table 3. Check "
      "them against it, and give others with --rig.",
      cut_offs));
  return rig;
}

Json run_record(const CompareOptions& options, const std::vector<Contender>& contenders,
                const std::optional<DepthSet>& depth, const Study& study) {
  Json models = Json::object();
  for (const auto& [name, finder] : contenders) models[name] = finder.record;
  Json settings = {{"truth", options.truth}, {"example", study.example}};
  if (depth) settings.update({{"depth", options.depth}, {"rig", rig_text(depth->rig())}});
  return {{"models", models}, {"settings", settings}, {"warnings", study.warnings}};
}

}  // namespace

Study compare(const CompareOptions& options, Progress& progress) {
  const std::vector<Contender> contenders =
      load_contenders(options.models, options.detector, progress);
  Labels truth = read_two_classes(options.truth, options.read, options.classes.renames, progress);
  const std::size_t example = choose_example(truth, options.example);
  Study study{.source = options.truth.string(),
              .methods = list_methods(contenders, !options.depth.empty()),
              .example = truth.images[example].name};
  if (!truth.has_masks())
    study.warnings.emplace_back("The labels have no masks, so IoU is of boxes.");
  std::optional<DepthSet> depth;
  if (!options.depth.empty()) {
    depth.emplace(truth, options.depth, choose_rig(options, truth, study), options.camera);
    if (options.rig.empty()) {
      within("with the paper's cut-offs, since no --rig was given",
             [&] { depth->read(0, truth.images.front()); });
    }
  }
  study.label_counts = count_labels("test", truth);
  if (!options.train.empty()) {
    const Labels train =
        read_two_classes(options.train, options.read, options.classes.renames, progress);
    std::ranges::move(count_labels("training", train), std::back_inserter(study.label_counts));
  }

  OutputFolder folder(options.out, "compare", study_file_names());
  run_methods(contenders, truth, depth, example, study, progress);
  write_study(study, folder);
  folder.publish(run_record(options, contenders, depth, study));
  for (const std::string& warning : study.warnings) progress.warn(warning);
  return study;
}

}  // namespace lyco

#include "lyco/run/compare.h"

#include "lyco/core/error.h"
#include "lyco/detect/classical/classical.h"
#include "lyco/io/labels/pairing.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/rig_file.h"
#include "lyco/report/study_output.h"
#include "lyco/run/stored_frames.h"
#include "lyco/study/contender.h"
#include "lyco/study/depth_set.h"
#include "lyco/study/methods.h"
#include "lyco/study/test_set.h"

namespace lyco {
namespace {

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

Json study_record(const CompareOptions& options, const std::vector<Contender>& contenders,
                  const std::optional<DepthSet>& depth, const Study& study) {
  Json models = Json::object();
  for (const auto& [name, analyzer] : contenders) models[name] = record_of(analyzer.info());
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
  folder.publish(study_record(options, contenders, depth, study));
  for (const std::string& warning : study.warnings) progress.warn(warning);
  return study;
}

}  // namespace lyco

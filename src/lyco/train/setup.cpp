#include "lyco/train/setup.h"

#include <fmt/ranges.h>
#include <fmt/std.h>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/encoding.h"
#include "lyco/io/labels/pairing.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/split.h"
#include "lyco/io/review_files.h"
#include "lyco/io/rle.h"
#include "lyco/measure/ripeness.h"
#include "lyco/net/architectures.h"
#include "lyco/net/maskrcnn/network.h"
#include "lyco/net/model_file.h"
#include "lyco/train/data/stages.h"
#include "lyco/train/data/teacher.h"

namespace lyco {
namespace {

void set_aside_validation(Setup& setup, std::uint64_t seed, Progress& progress) {
  Labels& first = setup.train.front();
  if (first.images.size() < 2) {
    throw Error("{}: has too few images to set some aside; add more, or give --val",
                first.source.string());
  }
  // Neighbouring photos show the same plants, so larger sets give up runs of them.
  const int neighbours = std::clamp(static_cast<int>(first.images.size()) / 30, 1, 5);
  // A review has few pictures, and its user wants to know what they gained.
  const double share = first.source.string().ends_with(kCheckedLabelsName) ? 1.0 / 3 : 0.15;
  Split split = split_labels(first, {.val_share = share, .neighbours = neighbours, .seed = seed});
  progress.note(fmt::format("Setting aside {} of {} for validation; --val names your own.",
                            split.val.images.size(), counted(first.images.size(), "image")));
  first = std::move(split.train);
  setup.val = std::move(split.val);
}

/// Of a YOLO set, the split of this name; of other labels, all.
Labels read_split(const fs::path& source, ReadOptions options, Subset subset, Progress& progress) {
  options.usual_subset = subset;
  return read_labels(source, options, progress);
}

/// The val split of the first set, unless it only repeats the train split, as YAML files do that
/// must name one and have none.
std::optional<Labels> own_validation(const TrainOptions& options, const Labels& train,
                                     Progress& progress) {
  const std::vector<Subset> subsets = subsets_of(options.train.front(), options.read);
  if (subsets.size() < 2 || std::ranges::count(subsets, Subset::kVal) == 0) return std::nullopt;
  Labels val = read_split(options.train.front(), options.read, Subset::kVal, progress);
  const Names names = names_of(train.images);
  const std::set trained_on(names.begin(), names.end());
  const bool repeats = std::ranges::all_of(
      val.images, [&](const LabelledImage& image) { return trained_on.contains(image.name); });
  // A single image cannot be divided.
  return repeats && train.images.size() > 1 ? std::nullopt : std::optional(std::move(val));
}

/// Returns the classes to learn.
std::vector<std::string> read_sets(const TrainOptions& options, Setup& setup, Progress& progress) {
  for (const fs::path& source : options.train) {
    const Labels& labels =
        setup.train.emplace_back(read_split(source, options.read, Subset::kTrain, progress));
    if (labels.images.empty()) throw Error("{}: lists no images", source.string());
  }
  setup.val = options.val.empty() ? own_validation(options, setup.train.front(), progress)
                                  : read_split(options.val, options.read, Subset::kVal, progress);
  if (!setup.val && !options.paper_recipe()) set_aside_validation(setup, options.seed, progress);
  std::vector<Labels*> sets;
  sets.reserve(setup.train.size() + 1);
  for (Labels& labels : setup.train) sets.push_back(&labels);
  if (setup.val) sets.push_back(&*setup.val);
  apply_class_options(sets, options.classes);
  if (!options.graded_by_colour.empty()) {
    for (Labels* labels : sets) grade_by_colour(*labels, options.graded_by_colour);
  }
  std::vector<std::string> names = share_classes(sets);
  for (const std::string& name : options.ungraded_classes)
    require_class({names.begin(), names.end()}, name, "--ungraded-classes");
  for (const std::string& name : options.graded_by_colour)
    require_class({names.begin(), names.end()}, name, "--grade-by-colour");
  // They go last, past the model's classes.
  const auto ungraded = std::ranges::stable_partition(names, [&](const std::string& name) {
    return std::ranges::count(options.ungraded_classes, name) == 0 &&
           std::ranges::count(options.graded_by_colour, name) == 0;
  });
  if (ungraded.size() == names.size() && !names.empty())
    throw Error("--ungraded-classes leaves no class to learn; use --classes one instead");
  for (Labels* labels : sets) use_classes(*labels, names);
  names.erase(ungraded.begin(), ungraded.end());
  return names;
}

/// Outlines keep the mask head in step with the features under it, which boxes alone would not.
void complete_boxes(const std::optional<StoredModel>& given, Setup& setup, Progress& progress) {
  if (!given && (!setup.start.fine_tuning || head_of(setup.start.model) == Head::kRegions)) return;
  const Model& teacher = given ? given->model : setup.start.model;
  for (Labels& labels : setup.train) {
    const std::size_t fruit = labels.fruit_count();
    const int outlined = outline_boxes(teacher, given ? Boxes::kLoose : Boxes::kExact, labels);
    if (outlined == 0) continue;
    progress.note(fmt::format("{}: the {} outlined {} of {} fruit.", labels.source.string(),
                              given ? "teacher" : "starting model", outlined, fruit));
  }
}

void require_fruit(const Setup& setup) {
  if (std::ranges::all_of(setup.train, [](const Labels& set) { return set.fruit_count() == 0; })) {
    throw Error(
        "{}: has no fruit to learn from. If they are all marked as crowds, add --crowd-as-fruit",
        setup.train.front().source.string());
  }
}

void require_outlines(const Setup& setup) {
  if (!setup.start.fine_tuning && std::ranges::none_of(setup.train, &Labels::has_masks)) {
    throw Error(
        "{}: has boxes but no outlines, so a new model could not learn masks; leave out "
        "--arch to fine-tune one that has, or give a --teacher",
        setup.train.front().source.string());
  }
}

void warn_of_unlearnt_classes(const Setup& setup, Progress& progress) {
  if (!setup.val) return;
  std::set<std::string> unlearnt = used_classes(*setup.val);
  for (const Labels& labels : setup.train) {
    for (const std::string& name : used_classes(labels)) unlearnt.erase(name);
  }
  if (unlearnt.empty()) return;
  progress.warn(fmt::format(
      "only the validation images have the classes {}; if they go by other names, use --class-map",
      fmt::join(unlearnt, ", ")));
}

std::vector<FruitClass> mark_ripe(const std::vector<std::string>& names,
                                  const std::vector<std::string>& ripe,
                                  const std::vector<FruitClass>& known) {
  for (const std::string& name : ripe)
    require_class({names.begin(), names.end()}, name, "--ripe-classes");
  std::vector<FruitClass> classes;
  for (const std::string& name : names) {
    const bool by_default =
        names_ripe_fruit(name) || std::ranges::count(known, FruitClass{name, true}) > 0;
    classes.push_back({name, ripe.empty() ? by_default : std::ranges::count(ripe, name) > 0});
  }
  return classes;
}

/// Adds the digest of each image to `images`.
std::string fingerprint_of(const Labels& labels, std::set<std::string>& images) {
  std::string text;
  for (const LabelledImage& image : labels.images) {
    text += *images.insert(sha256_hex(image_bytes(labels, image))).first;
    for (const Instance& instance : image.instances) {
      const Box& box = instance.box;
      text +=
          fmt::format("{} {} {} {} {} {} {};", instance.class_index, instance.crowd, box.x, box.y,
                      box.width, box.height, instance.mask ? encode_rle(*instance.mask) : "");
    }
  }
  return sha256_hex(text);
}

}  // namespace

Setup set_up(TrainOptions options, Progress& progress) {
  for (fs::path& source : options.train) source = labels_to_learn(source);
  if (!options.val.empty()) options.val = labels_to_learn(options.val);
  if (options.paper_recipe() &&
      (options.architecture.empty() || architecture_named(options.architecture).paper_rate == 0)) {
    throw UsageError("--recipe paper needs --arch maskrcnn-r50, maskrcnn-r101 or maskrcnn-x101");
  }
  if (!options.shares.empty() && options.shares.size() != options.train.size()) {
    throw UsageError("--shares needs one number for each --train");
  }
  Setup setup;
  const std::vector<std::string> names = read_sets(options, setup, progress);
  require_fruit(setup);
  warn_of_unlearnt_classes(setup, progress);
  const auto choose_classes = [&](const std::vector<FruitClass>& known) {
    return mark_ripe(names, options.ripe_classes, known);
  };
  setup.start = make_start(options, choose_classes, progress);

  std::string text =
      fmt::format("{} {} {} {} {}", options.seed, options.minutes, options.iterations,
                  sha256_hex(encode_model(setup.start.model)), static_cast<int>(options.recipe));
  if (!options.shares.empty()) text += fmt::to_string(options.shares);
  if (options.pace != 1) text += fmt::format("pace {}", options.pace);
  std::optional<StoredModel> teacher;
  if (!options.teacher.empty()) text += teacher.emplace(load_model(options.teacher)).sha256;
  std::set<std::string> trained_on;
  std::set<std::string> validated_on;
  for (const Labels& labels : setup.train) text += fingerprint_of(labels, trained_on);
  if (setup.val) text += fingerprint_of(*setup.val, validated_on);
  setup.fingerprint = sha256_hex(text);
  const auto shared = std::ranges::count_if(
      validated_on, [&](const std::string& image) { return trained_on.contains(image); });
  if (shared > 0) {
    progress.warn(fmt::format(
        "{} of the validation images are trained on too, which flatters the figures", shared));
  }
  if (head_of(setup.start.model) == Head::kRegions &&
      !(options.ungraded_classes.empty() && options.graded_by_colour.empty())) {
    throw UsageError(
        "Mask R-CNN finds fruit by their class, so it takes neither --ungraded-classes nor "
        "--grade-by-colour");
  }
  complete_boxes(teacher, setup, progress);
  require_outlines(setup);
  if (!options.licence.empty()) setup.start.model.licence = options.licence;
  return setup;
}

}  // namespace lyco

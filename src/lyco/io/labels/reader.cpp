#include "lyco/io/labels/reader.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/coco_results.h"
#include "lyco/io/labels/sources.h"
#include "lyco/io/labels/text_file.h"
#include "lyco/io/paper_name.h"

namespace lyco {
namespace {

constexpr std::size_t kMaxWarningsShown = 8;
/// labelme's name for a region that is not to be scored, whatever is found there.
constexpr const char* kIgnoreLabel = "__ignore__";

/// Gives every class a crowd region where labelme's marker for that is.
void spread_ignored_regions(Labels& labels) {
  const auto marker = std::ranges::find(labels.classes, kIgnoreLabel) - labels.classes.begin();
  if (std::cmp_equal(marker, labels.classes.size())) return;
  for (LabelledImage& image : labels.images) {
    for (Instance region : std::vector(image.instances)) {
      if (region.class_index != marker) continue;
      region.crowd = true;
      for (region.class_index = 0; region.class_index < std::ssize(labels.classes);
           ++region.class_index) {
        image.instances.push_back(region);
      }
    }
  }
  rename_classes(labels, {{kIgnoreLabel, ""}});
}

/// labelme, X-AnyLabeling and torchvision list the background as their first class.
void drop_background(Labels& labels) {
  rename_classes(labels, {{"_background_", ""}, {"__background__", ""}});
  drop_unused_classes(labels, {"background", "Background", "BG"});
}

void settle_crowds(Labels& labels, bool as_fruit) {
  std::size_t crowds = 0;
  for (LabelledImage& image : labels.images) {
    for (Instance& instance : image.instances) {
      instance.crowd = instance.crowd && !as_fruit;
      if (instance.crowd) ++crowds;
    }
  }
  if (crowds == 0) return;
  labels.findings.insert(
      labels.findings.begin(),
      {.message = fmt::format(
           "{}: {} of {} objects are marked iscrowd, so training and scoring ignore them. "
           "If they are single fruit, add --crowd-as-fruit",
           labels.source.string(), crowds, crowds + labels.fruit_count())});
}

Labels require_usable(Labels labels, Progress& progress) {
  const auto fault = std::ranges::find_if(labels.findings, &Finding::fault);
  if (fault != labels.findings.end()) {
    const auto faults = std::ranges::count_if(labels.findings, &Finding::fault);
    if (faults == 1) throw Error("{}", fault->message);
    throw Error("{} (the first of {} faults; `lyco data check` lists all)", fault->message, faults);
  }
  for (const Finding& warning : labels.findings | std::views::take(kMaxWarningsShown)) {
    progress.warn(warning.message);
  }
  if (labels.findings.size() > kMaxWarningsShown) {
    progress.warn(fmt::format("{}: and {} more; `lyco data check` lists all",
                              labels.source.string(), labels.findings.size() - kMaxWarningsShown));
  }
  return labels;
}

}  // namespace

std::string_view subset_name(Subset subset) {
  constexpr std::array kNames{"all", "train", "val", "test"};
  return kNames.at(static_cast<std::size_t>(subset));
}

std::vector<Subset> subsets_of(const fs::path& source, const ReadOptions& options) {
  return within(source.string(), [&] {
    const std::optional<YoloSet> set = yolo_set_at(source);
    return set ? labelled_splits(*set, options) : std::vector<Subset>();
  });
}

Labels inspect_labels(const fs::path& source, const ReadOptions& options) {
  if (!options.image_folder.empty() && !fs::is_directory(options.image_folder)) {
    throw Error("{}: is not a folder of images", options.image_folder.string());
  }
  Labels labels = within(source.string(), [&] { return inspect_source(source, options); });
  for (LabelledImage& image : labels.images) {
    if (image.camera.empty()) image.camera = parse_paper_name(image.name).camera;
  }
  drop_background(labels);
  settle_crowds(labels, options.crowd_as_fruit);
  spread_ignored_regions(labels);
  return labels;
}

Labels read_labels(const fs::path& source, const ReadOptions& options, Progress& progress) {
  return require_usable(inspect_labels(source, options), progress);
}

TruthAndPredictions read_with_predictions(const fs::path& truth, fs::path predictions,
                                          const ReadOptions& options, Progress& progress) {
  // The second is what Ultralytics' validation writes.
  for (const char* name : {kDetectionsName, "predictions.json"}) {
    if (fs::is_directory(predictions) && fs::exists(predictions / name)) predictions /= name;
  }
  // Parsing takes one core and a third of the time, so the two files are parsed side by side.
  TruthAndPredictions both;
  std::optional<JsonDocument> document;
  tbb::parallel_invoke([&] { both.truth = inspect_labels(truth, options); },
                       [&] {
                         if (fs::is_directory(predictions)) return;
                         within(predictions.string(),
                                [&] { document.emplace(read_label_text(predictions)); });
                       });
  both.truth = require_usable(std::move(both.truth), progress);
  both.found = within(predictions.string(), [&] {
    if (!document) return inspect_predictions(predictions, both.truth);
    const JsonValue root = document->root();
    return root.is_array() ? read_coco_results(root, predictions, both.truth)
                           : inspect_coco(root, predictions, {});
  });
  drop_background(both.found);
  both.found = require_usable(std::move(both.found), progress);
  return both;
}

}  // namespace lyco

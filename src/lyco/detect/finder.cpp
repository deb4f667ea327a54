#include "lyco/detect/finder.h"

#include <map>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/detect/classical.h"
#include "lyco/formats/footage.h"
#include "lyco/labels/pairing.h"
#include "lyco/labels/pixels.h"
#include "lyco/labels/reader.h"
#include "lyco/net/model_file.h"

namespace lyco {
namespace {

std::vector<Fruit> fruit_of(const LabelledImage& image, std::optional<double> min_score) {
  std::vector<Fruit> fruit;
  for (const Instance& instance : image.instances) {
    if (!instance.mask) throw Error("has a fruit with a box but no mask in the detections");
    if (min_score && score_of(instance) < *min_score) continue;
    fruit.push_back({*instance.mask, score_of(instance), instance.class_index});
  }
  return fruit;
}

/// A video's frames are not known beforehand, so those of `labelled` are paired by their file.
void add_frames_of_footage(const std::vector<InputImage>& inputs,
                           std::vector<LabelledImage>& labelled,
                           std::map<std::string, LabelledImage>& by_name) {
  std::map<std::string, std::vector<LabelledImage*>> by_file;
  for (LabelledImage& image : labelled) {
    const std::size_t mark = image.name.rfind('#');
    if (mark != std::string::npos && is_footage_name(image.name.substr(0, mark))) {
      by_file[image.name.substr(0, mark)].push_back(&image);
    }
  }
  if (by_file.empty()) return;
  const auto keys = std::views::keys(by_file);
  const Names files(keys.begin(), keys.end());
  for (std::size_t i = 0; const std::optional<int> partner : pair_names(names_of(inputs), files)) {
    const std::string& name = inputs[i++].name;
    if (!partner) continue;
    const std::string file(files[*partner]);
    for (LabelledImage* frame : by_file[file]) {
      const std::string key = name + frame->name.substr(file.size());
      by_name[key] = std::move(*frame);
    }
  }
}

}  // namespace

Finder model_finder(const std::string& model, const DetectorOptions& options, Progress& progress) {
  if (model == kClassicalName) return classical_finder(options);
  const StoredModel stored = load_model(model);
  const auto detector = std::make_shared<const Detector>(stored.model, options);
  const DetectorSettings& settings = detector->settings();
  if (options.precision == Precision::kBf16 && settings.precision != Precision::kBf16) {
    progress.warn("this processor has no bf16, so f32 is used");
  }
  return {
      .find =
          [detector](const InputImage& input, const cv::Mat& image) {
            return detector->detect(image, input.frame || is_footage_name(input.path)
                                               ? Capture::kFrame
                                               : Capture::kPhoto);
          },
      .grader = detector->grader(),
      .min_score = settings.min_score,
      .description = fmt::format("Model {}, score at least {}", model, settings.min_score),
      .record = {{"model",
                  {{"name", model}, {"sha256", stored.sha256}, {"licence", stored.model.licence}}},
                 {"settings",
                  {{"size", settings.size},
                   {"tiles", kTilesNames.at(static_cast<std::size_t>(settings.tiles))},
                   {"device", kDeviceNames.at(static_cast<std::size_t>(options.device))},
                   {"max_detections", settings.max_detections},
                   {"requested_precision", precision_name(options.precision)},
                   {"precision", precision_name(settings.precision)}}}}};
}

Finder file_finder(const fs::path& file, const std::vector<InputImage>& images,
                   const DetectorOptions& options, Progress& progress) {
  Labels labels = read_labels(file, {.crowd_as_fruit = true}, progress);
  const auto partners =
      within(file.string(), [&] { return pair_names(names_of(images), names_of(labels.images)); });
  std::map<std::string, LabelledImage> by_name;
  for (std::size_t i = 0; const std::optional<int> partner : partners) {
    if (partner) by_name[images[i].name] = std::move(labels.images[*partner]);
    ++i;
  }
  add_frames_of_footage(images, labels.images, by_name);
  std::vector<FruitClass> classes;
  classes.reserve(labels.classes.size());
  for (const std::string& name : labels.classes) classes.push_back({name, names_ripe_fruit(name)});

  const Grader grader(classes, options.ripe_by);
  auto find = [=, by_name = std::move(by_name)](const InputImage& input, const cv::Mat& image) {
    const auto known = by_name.find(input.name);
    if (known == by_name.end()) throw Error("is not among the images of {}", file.string());
    require_size(image.size(), known->second);
    std::vector<Fruit> fruit = fruit_of(known->second, options.min_score);
    grader.grade(image, fruit);
    return fruit;
  };
  return {.find = std::move(find),
          .grader = grader,
          .min_score = options.min_score ? options.min_score : labels.min_score,
          .description = "Masks from " + file.string(),
          .record = {{"model", nullptr}, {"settings", {{"detections", file}}}}};
}

Finder make_finder(const FinderOptions& options, const std::vector<InputImage>& images,
                   Progress& progress) {
  Finder finder = options.detections.empty()
                      ? model_finder(options.model, options.detector, progress)
                      : file_finder(options.detections, images, options.detector, progress);
  finder.record["settings"].update(
      {{"min_score", finder.min_score}, {"ripe_by", ripe_by_name(finder.grader.ripe_by())}});
  return finder;
}

}  // namespace lyco

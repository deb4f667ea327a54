#include "lyco/sources/analyzers.h"

#include <memory>
#include <ranges>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/detect/classical/classical.h"
#include "lyco/io/labels/pairing.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/reader.h"
#include "lyco/net/model_file.h"

namespace lyco {
namespace {

using ByName = std::map<std::string, LabelledImage>;

FrameAnalyzer classical_analyzer(const DetectorOptions& options) {
  const ClassicalDetector detector(options);
  return {{detector.options(), {{"tomato"}}},
          [detector](const Frame& /*frame*/, const cv::Mat& image, Capture /*capture*/) {
            return detector.detect(image);
          }};
}

FrameAnalyzer model_analyzer(const DetectorOptions& options, Progress& progress) {
  const auto [model, path, sha256] = load_model(options.model);
  const auto detector = std::make_shared<const Detector>(model, options);
  if (options.precision == "bf16" && detector->options().precision != "bf16")
    progress.warn("this processor has no bf16, so f32 is used");
  return {{detector->options(), model.classes, sha256, model.licence},
          [detector](const Frame& /*frame*/, const cv::Mat& image, Capture capture) {
            return detector->detect(image, capture);
          }};
}

/// A video's frames are not known beforehand, so those of `labelled` are paired by their file.
void add_frames_of_footage(const Names& inputs, std::vector<LabelledImage>& labelled,
                           ByName& by_name) {
  std::map<std::string, std::vector<LabelledImage*>> by_file;
  for (LabelledImage& image : labelled) {
    const std::size_t mark = image.name.rfind('#');
    if (mark != std::string::npos && parse_number(image.name.substr(mark + 1))) {
      by_file[image.name.substr(0, mark)].push_back(&image);
    }
  }
  if (by_file.empty()) return;
  const auto keys = std::views::keys(by_file);
  const Names files(keys.begin(), keys.end());
  for (std::size_t i = 0; const std::optional<int> partner : pair_names(inputs, files)) {
    const std::string name(inputs[i++]);
    if (!partner) continue;
    const std::string file(files[*partner]);
    for (LabelledImage* frame : by_file[file]) {
      const std::string key = name + frame->name.substr(file.size());
      by_name[key] = std::move(*frame);
    }
  }
}

FrameAnalyzer file_analyzer(const DetectorOptions& options, const std::vector<InputFile>& files,
                            Progress& progress) {
  Labels labels = read_labels(options.detections, {.crowd_as_fruit = true}, progress);
  for (LabelledImage& image : labels.images) {
    std::erase_if(image.instances,
                  [&](const Instance& one) { return score_of(one) < options.min_score; });
  }
  const Names listed = names_of(files);
  const std::set distinct(listed.begin(), listed.end());  // A table may list an image twice.
  const Names names(distinct.begin(), distinct.end());
  const auto partners =
      within(options.detections, [&] { return pair_names(names, names_of(labels.images)); });
  ByName by_name;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto partner = partners[i])
      by_name[std::string(names[i])] = std::move(labels.images[*partner]);
  }
  add_frames_of_footage(names, labels.images, by_name);

  DetectorInfo info{options};
  if (!options.min_score) info.options.min_score = labels.min_score;
  for (const std::string& name : labels.classes)
    info.classes.push_back({name, names_ripe_fruit(name)});
  return stored_analyzer(std::move(info), std::move(by_name), options.detections);
}

}  // namespace

FrameAnalyzer load_analyzer(const DetectorOptions& options, Progress& progress,
                            const std::vector<InputFile>& files) {
  check_fields(options);
  if (!options.detections.empty()) return file_analyzer(options, files, progress);
  return options.model == kClassicalName ? classical_analyzer(options)
                                         : model_analyzer(options, progress);
}

FrameAnalyzer stored_analyzer(DetectorInfo info, ByName by_name, const std::string& source) {
  const auto images = std::make_shared<const ByName>(std::move(by_name));
  return {std::move(info),
          [images, source](const Frame& frame, const cv::Mat& image, Capture /*capture*/) {
            const auto known = images->find(frame.name);
            if (known == images->end()) throw Error("is not among the images of {}", source);
            require_size(image.size(), known->second);
            std::vector<Detection> detections;
            for (const Instance& one : known->second.instances) {
              detections.push_back({one.mask ? *one.mask : fill_ellipse(one.box, image.size()),
                                    score_of(one), one.class_index});
            }
            return detections;
          }};
}

}  // namespace lyco

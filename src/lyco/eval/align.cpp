#include "lyco/eval/align.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for_each.h>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/eval/matching.h"
#include "lyco/io/labels/pairing.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

std::vector<std::string> missing_from(const Labels& labels, const auto& names) {
  std::vector<std::string> missing;
  std::ranges::copy_if(names, std::back_inserter(missing), [&](const std::string& name) {
    return std::ranges::count(labels.classes, name) == 0;
  });
  return missing;
}

}  // namespace

void align_images(const Labels& truth, Labels& found, Progress& progress) {
  const std::vector<std::optional<int>> partners = within(found.source.string(), [&] {
    return pair_names(names_of(truth.images), names_of(found.images));
  });
  std::vector<LabelledImage> aligned;
  std::vector<std::string> absent;
  for (std::size_t i = 0; const LabelledImage& image : truth.images) {
    aligned.push_back({.name = image.name, .size = image.size, .embedded_in = image.embedded_in});
    const std::optional<int> partner = partners[i++];
    if (!partner) {
      absent.push_back(image.name);
      continue;
    }
    LabelledImage& predicted = found.images[*partner];
    within(fmt::format("{}: image {}", found.source.string(), predicted.name),
           [&] { require_size(predicted.size, image); });
    aligned.back().instances = std::move(predicted.instances);
  }

  const std::size_t paired = aligned.size() - absent.size();
  if (paired == 0 && !absent.empty() && !found.images.empty()) {
    throw Error("{}: {}", found.source.string(),
                no_partner_error(found.images.front().name, absent.front()).what());
  }
  if (!absent.empty()) {
    progress.warn(fmt::format("{}: lacks {}, such as {}; their fruit count as missed",
                              found.source.string(), counted(absent.size(), "labelled image"),
                              absent.front()));
  }
  if (found.images.size() > paired) {
    progress.note(fmt::format("Left out the predictions for {} without labels.",
                              counted(found.images.size() - paired, "image")));
  }
  tbb::parallel_for_each(aligned,
                         [](LabelledImage& image) { sort_by_falling_score(image.instances); });
  found.images = std::move(aligned);
  found.image_folders = truth.image_folders;
}

void align_classes(Labels& truth, Labels& found, const ClassOptions& options, Progress& progress) {
  apply_class_options({&truth, &found}, {.renames = options.renames});
  apply_scheme(truth, options.scheme);
  // A model that was trained on the two classes is judged by its own word.
  const bool predicts_two = options.scheme == ClassScheme::kTwo &&
                            missing_from(found, truth.classes).empty() &&
                            missing_from(truth, found.classes).empty();
  if (!predicts_two) apply_scheme(found, options.scheme);

  const std::vector<std::string> only_found = missing_from(truth, found.classes);
  const std::vector<std::string> only_true = missing_from(found, used_classes(truth));
  if (!only_found.empty() && !only_true.empty()) {
    throw Error(
        "{}: its classes ({}) do not match the labels' ({}); pair them with "
        "--class-map OLD=NEW,... or merge all with --classes one",
        found.source.string(), fmt::join(found.classes, ", "), fmt::join(truth.classes, ", "));
  }
  if (!only_found.empty() || !only_true.empty()) {
    progress.warn(
        fmt::format("only the {} have the classes {}; if they go by other names, use --class-map",
                    only_true.empty() ? "predictions" : "labels",
                    fmt::join(only_true.empty() ? only_found : only_true, ", ")));
  }
  share_classes({&truth, &found});
}

}  // namespace lyco

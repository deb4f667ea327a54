#include "lyco/eval/align.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for_each.h>

#include <unordered_map>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/eval/matching.h"

namespace lyco {
namespace {

/// Calls `visit` with `name`, and then with it less one folder after another, until that says stop.
template <typename Visit>
void for_each_ending(std::string_view name, const Visit& visit) {
  while (!visit(name) && name.find('/') != std::string_view::npos)
    name.remove_prefix(name.find('/') + 1);
}

/// Finds images by whole names and by the endings of their names.
class NameIndex {
 public:
  explicit NameIndex(const Labels& labels) : labels_(&labels) {
    for (int i = 0; i < std::ssize(labels.images); ++i) {
      whole_[labels.images[i].name].push_back(i);
      for_each_ending(labels.images[i].name, [&](std::string_view ending) {
        endings_[ending].push_back(i);
        return false;
      });
    }
  }

  /// The image of this name, or of the longest ending of it, or else the one that ends in it.
  std::optional<int> find(const std::string& name) const {
    const std::vector<int>* matches = nullptr;
    const auto look_in = [&](const Indices& indices, std::string_view key) {
      if (const auto entry = indices.find(key); entry != indices.end()) matches = &entry->second;
      return matches != nullptr;
    };
    if (!look_in(whole_, name) && !look_in(endings_, name)) {
      for_each_ending(name, [&](std::string_view ending) { return look_in(whole_, ending); });
    }
    if (matches == nullptr) return std::nullopt;
    if (matches->size() > 1) {
      throw Error("{}: the image {} could be {} or {}; give both files the same names",
                  labels_->source.string(), name, labels_->images[matches->at(0)].name,
                  labels_->images[matches->at(1)].name);
    }
    return matches->front();
  }

 private:
  using Indices = std::unordered_map<std::string_view, std::vector<int>>;

  const Labels* labels_;
  Indices whole_;
  Indices endings_;
};

/// For each image of `truth`, its index in `found`. Each must be the other's best match.
std::vector<std::optional<int>> pair_images(const Labels& truth, const Labels& found) {
  const bool same_order = std::ranges::equal(truth.images, found.images, {}, &LabelledImage::name,
                                             &LabelledImage::name);
  std::vector<std::optional<int>> partners(truth.images.size());
  if (same_order) {
    for (int i = 0; i < std::ssize(partners); ++i) partners[i] = i;
    return partners;
  }
  const NameIndex in_truth(truth);
  const NameIndex in_found(found);
  for (int i = 0; i < std::ssize(partners); ++i) {
    const std::optional<int> partner = in_found.find(truth.images[i].name);
    if (partner && in_truth.find(found.images[*partner].name) == i) partners[i] = partner;
  }
  return partners;
}

std::vector<std::string> missing_from(const Labels& labels, const auto& names) {
  std::vector<std::string> missing;
  std::ranges::copy_if(names, std::back_inserter(missing), [&](const std::string& name) {
    return std::ranges::count(labels.classes, name) == 0;
  });
  return missing;
}

}  // namespace

void align_images(const Labels& truth, Labels& found, Progress& progress) {
  const std::vector<std::optional<int>> partners = pair_images(truth, found);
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
    if (predicted.size != image.size) {
      throw Error(
          "{}: image {}: is {}x{}, but its labels were drawn on {}x{}; detect on the images that "
          "were labelled",
          found.source.string(), predicted.name, predicted.size.width, predicted.size.height,
          image.size.width, image.size.height);
    }
    aligned.back().instances = std::move(predicted.instances);
  }

  const std::size_t paired = aligned.size() - absent.size();
  if (paired == 0 && !absent.empty() && !found.images.empty()) {
    throw Error(
        "{}: has none of the labelled images: its names are like {}, and the labels' like {}",
        found.source.string(), found.images.front().name, absent.front());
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
        "{}: its classes ({}) do not match the labels' ({}); pair them with --class-map {}={},... "
        "or "
        "merge all with --classes one",
        found.source.string(), fmt::join(found.classes, ", "), fmt::join(truth.classes, ", "),
        only_true.front(), only_found.front());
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

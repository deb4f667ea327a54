#include "lyco/io/labels/folder_readers.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace lyco {
namespace {

/// Folders in common count for a pair, and folders that only the image has count against it.
int likeness(const fs::path& label_file, const fs::path& image) {
  const fs::path label_folder = label_file.parent_path();
  int score = 0;
  for (const fs::path& part : image.parent_path()) {
    if (std::ranges::count(label_folder, part) > 0) {
      score += 4;
    } else if (part != "images" && part != "JPEGImages") {
      --score;
    }
  }
  return score;
}

}  // namespace

void read_each(const FolderListing& folder, const std::vector<fs::path>& files, Labels& labels,
               const std::function<void(const fs::path&, Labels&, Remarks&)>& read) {
  std::vector<Labels> parts(files.size(),
                            {.source = labels.source, .image_folders = labels.image_folders});
  tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
    Remarks::collect(
        parts[i].findings, [&] { return (folder.root / files[i]).string(); },
        [&](Remarks& remarks) { read(files[i], parts[i], remarks); });
  });
  for (Labels& part : parts) {
    for (LabelledImage& image : part.images) {
      for (Instance& instance : image.instances) {
        instance.class_index = labels.add_class(part.classes[instance.class_index]);
      }
      image.id = std::to_string(labels.images.size() + 1);
      labels.images.push_back(std::move(image));
    }
    std::ranges::move(part.findings, std::back_inserter(labels.findings));
  }
}

ImagesByStem::ImagesByStem(const std::vector<fs::path>& images) {
  for (const fs::path& image : images) images_.emplace(image.stem(), image);
}

std::optional<std::string> ImagesByStem::find(const fs::path& label_file) const {
  std::vector<std::pair<int, std::string>> candidates;
  for (auto [image, end] = images_.equal_range(label_file.stem()); image != end; ++image) {
    candidates.emplace_back(likeness(label_file, image->second), image->second.generic_string());
  }
  if (candidates.empty()) return std::nullopt;
  std::ranges::sort(candidates, std::greater());
  if (candidates.size() > 1 && candidates[0].first == candidates[1].first) {
    throw Error("could belong to {} or to {}; rename one", candidates[0].second,
                candidates[1].second);
  }
  return candidates[0].second;
}

}  // namespace lyco

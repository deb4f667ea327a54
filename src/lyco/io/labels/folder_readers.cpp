#include "lyco/io/labels/folder_readers.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <charconv>

#include "lyco/io/image/image_file.h"
#include "lyco/io/listing.h"

namespace lyco {
namespace {

/// Folders in common count for a pair, and folders that only the image has count against it.
int likeness(const fs::path& label_file, const fs::path& image) {
  const fs::path label_folder = label_file.parent_path();
  int score = label_file.filename() == image.filename() ? 1 : 0;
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

std::vector<fs::path> images_below(const fs::path& folder) {
  std::vector<fs::path> images = list_files(folder).files;
  std::erase_if(images, [](const fs::path& file) { return !is_image_name(file); });
  return images;
}

std::map<int, std::string> yolo_numbers(const Labels& labels) {
  std::map<int, std::string> numbers;
  // COCO is the other format with numbered classes, and only its images have ids.
  if (!std::ranges::all_of(labels.images, &std::string::empty, &LabelledImage::id)) return numbers;
  for (const auto& [id, name] : labels.category_ids) {
    int number = 0;
    std::from_chars(id.data(), id.data() + id.size(), number);
    numbers[number] = name;
  }
  return numbers;
}

void read_each(std::size_t count, Labels& labels,
               const std::function<fs::path(std::size_t)>& path_of,
               const std::function<void(std::size_t, Labels&, Remarks&)>& read) {
  std::vector<Labels> parts(count,
                            {.source = labels.source, .image_folders = labels.image_folders});
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    Remarks::collect(
        parts[i].findings, [&] { return path_of(i).string(); },
        [&](Remarks& remarks) { read(i, parts[i], remarks); });
  });
  for (Labels& part : parts) {
    for (LabelledImage& image : part.images) {
      for (Instance& instance : image.instances) {
        instance.class_index = labels.add_class(part.classes[instance.class_index]);
      }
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

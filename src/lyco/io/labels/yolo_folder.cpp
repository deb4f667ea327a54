#include <algorithm>
#include <map>
#include <set>

#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/text_file.h"
#include "lyco/io/labels/yolo_set.h"

// A folder of YOLO text files that no YAML file divides into splits.

namespace lyco {
namespace {

bool lists_names(const fs::path& file) {
  return file.filename() == "classes.txt" || extension_of(file) == ".names";
}

YoloClasses read_listed_names(const fs::path& file) {
  YoloClasses classes;
  for (const std::string& line : read_lines(file)) {
    require_utf8(line);
    if (!line.empty()) classes.names.emplace(classes.names.size(), line);
  }
  return classes;
}

/// In any other folder above the user's, a YAML file is likely to be of another set.
bool marks_top_of_set(const fs::path& entry) {
  if (is_yaml(entry)) return entry.stem().string().starts_with("data");
  return entry.filename() == "labels" || entry.filename() == "train";
}

/// Finds the class names of label files. labelImg keeps a list in each folder, in its own order.
class NameFinder {
 public:
  explicit NameFinder(const FolderListing& folder) : folder_(&folder) {}

  /// From the nearest YAML file, classes.txt or .names file: in the label file's folder or above
  /// it, up to two folders above the user's, who may have named one split of a set.
  const YoloClasses& of(const fs::path& file) {
    if (folder_->yolo_classes) return *folder_->yolo_classes;
    std::vector<fs::path> places;
    for (fs::path place = file; !place.empty();) places.push_back(place = place.parent_path());
    places.insert(places.end(), {"..", "../.."});
    for (const fs::path& place : places) {
      if (const YoloClasses& classes = in(place); !classes.names.empty()) return classes;
    }
    const auto anywhere = std::ranges::find_if(folder_->text, lists_names);
    return anywhere == folder_->text.end() ? in("") : in(anywhere->parent_path());
  }

 private:
  const YoloClasses& in(const fs::path& place) {
    if (!known_.contains(place)) known_[place] = read(place);
    return known_.at(place);
  }

  YoloClasses read(const fs::path& place) const {
    const fs::path folder = folder_->root / place;
    std::error_code ignored;
    const std::set<fs::path> files(fs::directory_iterator(folder, ignored),
                                   fs::directory_iterator{});
    const bool own =
        !place.string().starts_with("..") || std::ranges::any_of(files, marks_top_of_set);
    const std::optional<YoloSet> set = own ? yolo_set_in(folder, Needed::kClasses) : std::nullopt;
    if (set && !set->classes.names.empty()) return set->classes;
    for (const fs::path& file : files) {
      if (is_hidden(file) || !lists_names(file)) continue;
      return within(file.string(), [&] { return read_listed_names(file); });
    }
    return {};
  }

  const FolderListing* folder_;
  std::map<fs::path, YoloClasses> known_;
};

/// Data sets also hold lists of images, READMEs and licences as text files.
bool looks_like_labels(const std::vector<std::string>& lines) {
  const auto first = std::ranges::find_if_not(lines, &std::string::empty);
  return first != lines.end() && first->find(' ') != std::string::npos &&
         first->find_first_not_of("0123456789.eE-+ \t") == std::string::npos;
}

}  // namespace

void read_yolo(const FolderListing& folder, Labels& labels) {
  const ImagesByStem images(folder.images);
  NameFinder names(folder);
  // Predictions that name no classes have the numbers of the set that their model learnt from.
  YoloClasses learnt;
  std::map<std::string, cv::Size> sizes;
  if (folder.truth != nullptr) {
    learnt.names = yolo_numbers(*folder.truth);
    for (const LabelledImage& image : folder.truth->images) sizes[image.name] = image.size;
  }

  std::vector<YoloFile> files;
  for (const fs::path& file : folder.text) {
    if (lists_names(file)) continue;
    const fs::path path = folder.root / file;
    std::optional<std::string> name;
    Remarks::collect(
        labels.findings, [&] { return path.string(); },
        [&](Remarks& /*remarks*/) {
          name = images.find(file);
          if (name || !looks_like_labels(read_lines(path))) return;
          if (folder.truth == nullptr) {
            throw Error("has no image of its name; say where the images are with --images DIR");
          }
          labels.images.push_back({.name = file.generic_string()});  // It will find no partner.
        });
    if (!name) continue;
    const YoloClasses& own = names.of(file);
    files.push_back(
        {path, {.name = *name, .size = sizes[*name]}, own.names.empty() ? &learnt : &own});
  }
  read_yolo_files(files, labels);
}

}  // namespace lyco

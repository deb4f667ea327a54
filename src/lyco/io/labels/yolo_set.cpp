#include "lyco/io/labels/yolo_set.h"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "lyco/core/text.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/text_file.h"
#include "lyco/io/listing.h"

namespace lyco {
namespace {

constexpr int kMaxKeyPointNumbers = 3000;

std::map<int, std::string> read_names(const YAML::Node& root) {
  std::map<int, std::string> names;
  const YAML::Node list = root["names"];
  if (!list || list.IsNull()) return names;
  for (int i = 0; const auto& entry : list) {
    const YAML::Node name = list.IsMap() ? entry.second : static_cast<const YAML::Node&>(entry);
    if (!name.IsScalar()) throw Error("\"names\" should list one name for each class");
    names[list.IsMap() ? entry.first.as<int>() : i++] = name.Scalar();
  }
  if (names.empty()) throw Error("\"names\" should be a list, such as [green, red]");
  if (root["nc"] && root["nc"].as<double>(0) != static_cast<double>(names.size())) {
    throw Error(R"("nc" is {}, but "names" lists {}; correct one of them)", root["nc"].Scalar(),
                names.size());
  }
  return names;
}

std::optional<Subset> subset_named(const std::string& key) {
  if (key == "train") return Subset::kTrain;
  if (key == "val" || key == "valid" || key == "validation") return Subset::kVal;
  return key == "test" ? std::optional(Subset::kTest) : std::nullopt;
}

YoloSet describe_set(const fs::path& file, const YAML::Node& root) {
  YoloSet set{.file = file};
  if (!root.IsMap()) return set;
  set.classes.names = read_names(root);
  if (const YAML::Node shape = root["kpt_shape"]) {
    const double numbers = 1.0 * shape[0].as<int>() * shape[1].as<int>();
    if (numbers < 0 || numbers > kMaxKeyPointNumbers) throw Error("\"kpt_shape\" is impossible");
    set.classes.key_point_numbers = static_cast<int>(numbers);
  }
  if (const YAML::Node path = root["path"]) set.path = portable_name(path.Scalar());
  for (const auto& entry : root) {
    const std::optional<Subset> subset = subset_named(lower_case(entry.first.Scalar()));
    if (!subset) continue;
    const auto add = [&](const YAML::Node& place) {
      std::string name = portable_name(place.Scalar());
      if (name.ends_with('/')) name.pop_back();
      if (!name.empty()) set.splits[*subset].push_back(std::move(name));
    };
    add(entry.second);
    if (!entry.second.IsSequence()) continue;
    for (const YAML::Node& place : entry.second) add(place);
  }
  return set;
}

/// Training leaves YAML files of settings beside a set, and other programs leave theirs.
bool is_set_file(const fs::path& file) {
  if (!is_yaml(file) || is_hidden(file) || !fs::is_regular_file(file)) return false;
  return std::ranges::any_of(read_lines(file), [](const std::string& line) {
    return line.starts_with("nc:") || line.find("names:") != std::string::npos;
  });
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// `path` with `labels` in place of its last folder named `images`.
fs::path among_labels(const fs::path& path) {
  constexpr std::string_view kImages = "/images/";
  std::string text = path.generic_string();
  const std::size_t place = text.rfind(kImages);
  return place == std::string::npos ? text : text.replace(place, kImages.size(), "/labels/");
}

/// Where an entry of a split lies. A set that was made on another machine, or for another working
/// folder, has folders in front that are not here; so has Roboflow's `../train/images`.
std::optional<fs::path> place_below(const fs::path& root, std::string_view entry) {
  const bool is_list = extension_of(entry) == ".txt";
  for (bool whole = true;; entry.remove_prefix(entry.find('/') + 1)) {
    const bool last = entry.find('/') == std::string_view::npos;
    if (last && !whole && !is_list) return std::nullopt;  // Any set has a folder `images`.
    fs::path place = (root / entry).lexically_normal();
    if (is_there(place) || is_there(among_labels(place / ""))) return place;
    if (last) return std::nullopt;
    whole = whole && entry.starts_with("../");
  }
}

/// Lists the images of splits with their label files.
class SplitLister {
 public:
  SplitLister(const YoloSet& set, const ReadOptions& options)
      : set_(&set),
        image_folder_(options.image_folder.empty() ? "" : fs::canonical(options.image_folder)) {
    const std::optional<fs::path> root = root_of(set);
    if (!root) {
      throw Error(R"(its images, such as {}, are not found; set "path" to the set's folder)",
                  (fs::path(set.path) / set.splits.begin()->second.front()).string());
    }
    root_ = *root;
  }

  const fs::path& image_folder() const { return image_folder_.empty() ? root_ : image_folder_; }

  /// Nothing where the split has no label files. Otherwise an image without one has no objects.
  std::vector<YoloFile> list(Subset subset) const {
    std::vector<YoloFile> files;
    if (!set_->splits.contains(subset)) return files;
    const std::vector<std::string>& entries = set_->splits.at(subset);
    for (const std::string& entry : entries) {
      const std::optional<fs::path> place = place_below(root_, entry);
      if (!place && entries.size() > 1) throw Error("{} is not found in {}", entry, root_.string());
      if (!place) continue;
      if (fs::is_regular_file(*place)) {
        within(place->string(), [&] { add_listed(*place, files); });
      } else if (image_folder_.empty()) {
        add_folder(*place, files);
      } else {
        add_by_stem(among_labels(*place / ""), files);
      }
    }
    if (std::ranges::all_of(files, &fs::path::empty, &YoloFile::path)) files.clear();
    return files;
  }

 private:
  YoloFile file_of(const fs::path& image) const {
    YoloFile file{.image = {.name = image.lexically_relative(image_folder())},
                  .classes = &set_->classes};
    for (fs::path place : {image, among_labels(image)}) {
      if (is_there(place.replace_extension(".txt"))) file.path = place;
    }
    return file;
  }

  void add_folder(const fs::path& folder, std::vector<YoloFile>& files) const {
    if (!is_there(folder)) {
      throw Error("{} is not found; say where the images are with --images DIR", folder.string());
    }
    for (const fs::path& name : images_below(folder)) files.push_back(file_of(folder / name));
  }

  void add_listed(const fs::path& list, std::vector<YoloFile>& files) const {
    const Labels places{.image_folders = {list.parent_path(), root_, image_folder()}};
    for (const std::string& line : read_lines(list)) {
      if (!is_image_name(line)) continue;
      const std::optional<fs::path> image = find_image(places, {.name = portable_name(line)});
      if (!image) throw Error("the image {} is not found", line);
      files.push_back(file_of(image->lexically_normal()));
    }
  }

  /// The images lie apart from the set, so they go by the names of its label files.
  void add_by_stem(const fs::path& folder, std::vector<YoloFile>& files) const {
    if (!is_there(folder)) return;
    const ImagesByStem images(images_below(image_folder_));
    for (const fs::path& name : list_files(folder).files) {
      if (extension_of(name) != ".txt" || name.filename() == "classes.txt") continue;
      within((folder / name).string(), [&] {
        const auto image = images.find((folder / name).lexically_relative(root_));
        if (!image) throw Error("has no image of its name in {}", image_folder_.string());
        files.push_back({folder / name, {.name = *image}, &set_->classes});
      });
    }
  }

  const YoloSet* set_;
  fs::path image_folder_;
  fs::path root_;
};

}  // namespace

bool is_yaml(const fs::path& file) {
  return extension_of(file) == ".yaml" || extension_of(file) == ".yml";
}

YoloSet read_yolo_set(const fs::path& file) {
  try {
    return describe_set(file, YAML::Load(read_label_text(file)));
  } catch (const YAML::Exception& error) {
    throw Error("is not valid YAML: {}", error.what());
  }
}

std::optional<YoloSet> yolo_set_in(const fs::path& folder, Needed needed) {
  std::error_code ignored;
  std::vector<YoloSet> sets;
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(folder, ignored), fs::directory_iterator{})) {
    within(file.string(), [&] {
      if (!is_set_file(file)) return;
      YoloSet set = read_yolo_set(file);
      if (!set.classes.names.empty() || !set.splits.empty()) sets.push_back(std::move(set));
    });
  }
  if (sets.empty()) return std::nullopt;
  for (const YoloSet& set : sets) {
    if (set.file.stem() == fs::canonical(folder).filename()) return set;
  }
  for (const YoloSet& set : sets) {
    const bool same_splits = needed == Needed::kClasses || set.splits == sets[0].splits;
    if (set.classes == sets[0].classes && same_splits) continue;
    throw Error("{} and {} describe the set differently; give the one that you mean, not a folder",
                sets[0].file.string(), set.file.string());
  }
  return sets[0];
}

std::optional<fs::path> root_of(const YoloSet& set) {
  const fs::path beside = fs::canonical(fs::absolute(set.file).parent_path());
  // Ultralytics looks from the working folder, and then in a folder `datasets` near to that.
  std::vector<fs::path> roots;
  if (!set.path.empty()) {
    for (const fs::path& from : {beside, fs::current_path()}) {
      for (const char* between : {"", "datasets", "../datasets"}) {
        roots.push_back((from / between / set.path).lexically_normal());
      }
    }
  }
  roots.push_back(beside);
  for (const fs::path& root : roots) {
    for (const std::string& entry : set.splits | std::views::values | std::views::join) {
      if (is_there(root) && place_below(root, entry)) return root;
    }
  }
  return std::nullopt;
}

std::vector<Subset> labelled_splits(const YoloSet& set, const ReadOptions& options) {
  const SplitLister lister(set, options);
  std::vector<Subset> labelled;
  for (const Subset subset : set.splits | std::views::keys) {
    if (!lister.list(subset).empty()) labelled.push_back(subset);
  }
  return labelled;
}

Labels read_splits(const YoloSet& set, const ReadOptions& options) {
  std::vector<Subset> chosen = labelled_splits(set, options);
  if (chosen.empty()) {
    throw Error("has no label files; they belong in a folder `labels` beside the folder `images`");
  }
  const Subset wanted =
      options.subset.value_or(chosen.size() > 1 ? options.usual_subset : Subset::kAll);
  if (wanted != Subset::kAll) {
    if (std::ranges::count(chosen, wanted) == 0) {
      throw Error("has no {} split with label files, only {}", subset_name(wanted),
                  fmt::join(chosen | std::views::transform(subset_name), " and "));
    }
    chosen = {wanted};
  }

  const SplitLister lister(set, options);
  std::vector<YoloFile> files;
  std::set<std::string> names;  // Splits may overlap.
  for (const Subset subset : chosen) {
    for (YoloFile& file : lister.list(subset)) {
      if (names.insert(file.image.name).second) files.push_back(std::move(file));
    }
  }
  Labels labels{.source = set.file, .image_folders = {lister.image_folder()}};
  read_yolo_files(files, labels);
  return labels;
}

}  // namespace lyco

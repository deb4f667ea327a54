#include "lyco/io/labels/sources.h"

#include <algorithm>
#include <array>
#include <set>

#include "lyco/core/text.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/coco_reader.h"
#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/text_file.h"
#include "lyco/io/listing.h"

namespace lyco {
namespace {

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// Where the tools that write COCO files put the images.
std::vector<fs::path> coco_image_folders(const fs::path& file) {
  const fs::path beside = folder_of(file);
  const std::string stem = file.stem().string();
  const std::string subset = stem.substr(stem.rfind('_') + 1);  // Of instances_train.json.
  return {beside,
          beside / "images",
          beside / "RGB",
          beside / subset,
          beside / "../images" / subset,
          beside / "../images",
          beside / ".." / subset,
          beside / ".."};
}

/// The folder that holds the images of a label folder that has none itself: `labels/train` goes
/// with `images/train`, and `Annotations` with `JPEGImages`.
fs::path sibling_images(const fs::path& folder) {
  const fs::path name = fs::canonical(folder).filename();
  for (const fs::path& sibling :
       {fs::path("../images"), fs::path("../JPEGImages"), "../../images" / name}) {
    if (fs::is_directory(folder / sibling)) return folder / sibling;
  }
  return folder;
}

/// Ultralytics saves predictions below `runs/detect` and the like, in the same form as labels.
bool is_ultralytics_output(const fs::path& file) {
  const std::string name = "/" + file.generic_string();
  return std::ranges::any_of(std::array{"detect", "segment", "obb", "pose"}, [&](const char* task) {
    return name.find(fmt::format("/runs/{}/", task)) != std::string::npos;
  });
}

FolderListing list_by_kind(const fs::path& root) {
  FolderListing folder{.root = root, .image_root = root};
  for (fs::path& file : list_files(root).files) {
    if (is_ultralytics_output(file)) continue;
    const std::string extension = extension_of(file);
    if (extension == ".json") folder.json.push_back(file);
    if (extension == ".xml") folder.xml.push_back(file);
    if (extension == ".txt") folder.text.push_back(file);
    if (is_image_name(file)) folder.images.push_back(std::move(file));
  }
  return folder;
}

FolderListing list_folder(const fs::path& root, const ReadOptions& options) {
  FolderListing folder = list_by_kind(root);
  if (!options.image_folder.empty() || folder.images.empty()) {
    folder.image_root = options.image_folder.empty() ? sibling_images(root) : options.image_folder;
    folder.images = images_below(folder.image_root);
  }
  return folder;
}

void note_unlabelled(const FolderListing& folder, Labels& labels) {
  std::set<std::string> unlabelled;
  for (const fs::path& image : folder.images) unlabelled.insert(image.generic_string());
  for (const LabelledImage& image : labels.images) unlabelled.erase(image.name);
  if (unlabelled.empty()) return;
  labels.findings.push_back(
      {.message = fmt::format("{}: {} without a label file, such as {}: not labelled, and left out",
                              folder.image_root.string(), counted(unlabelled.size(), "image"),
                              *unlabelled.begin())});
}

bool has_fault(const Labels& labels) {
  return std::ranges::any_of(labels.findings, &Finding::fault);
}

/// Tries every format for which the folder has files, and refuses to choose between two.
Labels inspect_folder(const FolderListing& folder) {
  std::vector<std::pair<const char*, Labels>> readings;
  for (const auto& [format, files, read] : {std::tuple("labelme", &folder.json, &read_labelme),
                                            {"Pascal VOC or CVAT", &folder.xml, &read_xml},
                                            {"YOLO", &folder.text, &read_yolo}}) {
    if (files->empty()) continue;
    Labels labels{.source = folder.root, .image_folders = {folder.image_root}};
    read(folder, labels);
    if (!labels.images.empty() || has_fault(labels)) {
      readings.emplace_back(format, std::move(labels));
    }
  }
  const auto is_empty = [](const auto& reading) { return reading.second.images.empty(); };
  if (!std::ranges::all_of(readings, is_empty)) std::erase_if(readings, is_empty);
  if (readings.size() > 1 && !is_empty(readings[0])) {
    throw Error("holds both {} and {} labels; name the folder of one, with --images DIR if need be",
                readings[0].first, readings[1].first);
  }
  if (readings.empty()) return {};
  Labels labels = std::move(readings.front().second);
  // These formats list no classes, and the order of first appearance is an accident.
  if (readings.front().first != std::string_view("YOLO")) {
    std::vector<std::string> sorted = labels.classes;
    std::ranges::sort(sorted, natural_less);
    use_classes(labels, sorted);
  }
  if (folder.whole && folder.truth == nullptr) note_unlabelled(folder, labels);
  return labels;
}

Labels inspect_file(const fs::path& file, const ReadOptions& options) {
  const std::string extension = extension_of(file);
  if (is_yaml(file)) {  // Without splits, it only names the classes.
    FolderListing folder = list_folder(folder_of(file), options);
    folder.yolo_classes = read_yolo_set(file).classes;
    return inspect_folder(folder);
  }
  if (extension != ".xml" && extension != ".txt") {
    const JsonDocument document(read_label_text(file));
    if (!find_field(document.root(), "shapes")) return inspect_coco(document.root(), file, options);
  }
  // One file of a label folder, whose other images are none of its business.
  FolderListing folder = list_folder(folder_of(file), options);
  for (std::vector<fs::path>* files : {&folder.json, &folder.xml, &folder.text}) {
    std::erase_if(*files, [&](const fs::path& other) { return other != file.filename(); });
  }
  folder.whole = false;
  return inspect_folder(folder);
}

}  // namespace

Labels inspect_coco(JsonValue root, const fs::path& file, const ReadOptions& options) {
  if (root.is_array()) {
    if (root.at(0)["data"].is_object()) {
      throw Error("is Label Studio's own JSON; export the project as COCO or YOLO");
    }
    throw Error(
        "is a list, but a COCO file is an object with images, categories and annotations; "
        "export the labels as COCO");
  }
  Labels labels{.source = file, .image_folders = coco_image_folders(file)};
  // A detections.json names the folders that its images were in.
  if (const auto info = find_field(root, "info"); info && find_field(*info, "image_folders")) {
    std::vector<fs::path> stated;
    for (const JsonValue folder : list_field(*info, "image_folders")) {
      stated.push_back(folder_of(file) / as_text(folder, "image_folders"));
    }
    labels.image_folders.insert(labels.image_folders.begin(), stated.begin(), stated.end());
  }
  if (!options.image_folder.empty()) labels.image_folders = {options.image_folder};
  read_coco(root, labels);
  return labels;
}

std::optional<YoloSet> yolo_set_at(const fs::path& source) {
  if (!fs::is_directory(source)) {
    if (!is_yaml(source)) return std::nullopt;
    YoloSet set = read_yolo_set(source);
    return set.splits.empty() ? std::nullopt : std::optional(std::move(set));
  }
  // A folder is more than its YAML file, which may be left from another layout or format.
  std::optional<YoloSet> set = yolo_set_in(source, Needed::kSplitsToo);
  if (!set || !root_of(*set)) return std::nullopt;
  const FolderListing folder = list_by_kind(source);
  return folder.text.empty() && !(folder.json.empty() && folder.xml.empty()) ? std::nullopt : set;
}

Labels inspect_predictions(const fs::path& source, const Labels& truth) {
  FolderListing folder = list_by_kind(source);
  folder.truth = &truth;
  folder.image_root = truth.image_folders.front();
  folder.images.clear();
  for (const LabelledImage& image : truth.images) folder.images.emplace_back(image.name);
  Labels found = inspect_folder(folder);
  return found.source.empty() ? inspect_source(source, {}) : found;
}

Labels inspect_source(const fs::path& source, const ReadOptions& options) {
  if (!fs::exists(source)) throw Error("does not exist");
  if (const std::optional<YoloSet> set = yolo_set_at(source)) return read_splits(*set, options);
  if (options.subset.value_or(Subset::kAll) != Subset::kAll) {
    throw Error("has no splits; --split is for the YAML file of a YOLO set");
  }
  const bool is_folder = fs::is_directory(source);
  const FolderListing folder = is_folder ? list_folder(source, options) : FolderListing();
  Labels labels = is_folder ? inspect_folder(folder) : inspect_file(source, options);
  if (!labels.source.empty()) return labels;
  if (folder.json.size() == 1) {  // As Roboflow and CVAT export COCO.
    return within(folder.json[0].string(),
                  [&] { return inspect_file(source / folder.json[0], options); });
  }
  throw Error("holds no labelme, YOLO, CVAT or Pascal VOC labels{}",
              folder.json.empty()
                  ? ""
                  : "; for COCO, name the file, such as " + (source / folder.json[0]).string());
}

}  // namespace lyco

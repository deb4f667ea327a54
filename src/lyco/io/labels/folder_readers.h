#pragma once

#include <functional>
#include <map>
#include <vector>

#include "lyco/io/labels/labels.h"
#include "lyco/io/labels/shapes.h"
#include "lyco/io/labels/yolo_reader.h"

// Formats whose label files lie in a folder. Each reader fills `labels`, whose source is set.

namespace lyco {

/// The files of a label folder, as paths below it, in natural order.
struct FolderListing {
  fs::path root;
  std::vector<fs::path> json;
  std::vector<fs::path> xml;
  std::vector<fs::path> text;
  std::vector<fs::path> images;  ///< Below `image_root`.
  fs::path image_root;
  bool whole = true;                        ///< Not where the user named one file of the folder.
  std::optional<YoloClasses> yolo_classes;  ///< Those of a YAML file that the user named.
  const Labels* truth = nullptr;  ///< What they are scored against, if they are predictions.
};

void read_labelme(const FolderListing& folder, Labels& labels);
void read_xml(const FolderListing& folder, Labels& labels);
void read_yolo(const FolderListing& folder, Labels& labels);

std::vector<fs::path> images_below(const fs::path& folder);

/// The classes of YOLO labels by their numbers. Nothing for labels in another format.
std::map<int, std::string> yolo_numbers(const Labels& labels);

/// Runs `read(i, part, remarks)` for `count` files in parallel, each into a `part` with the source
/// and image folders of `labels`, then adds the parts' images, classes and findings to `labels`.
void read_each(std::size_t count, Labels& labels,
               const std::function<fs::path(std::size_t)>& path_of,
               const std::function<void(std::size_t, Labels&, Remarks&)>& read);

/// Finds the image of a label file by the name that they share.
class ImagesByStem {
 public:
  explicit ImagesByStem(const std::vector<fs::path>& images);

  /// Among several of that name, the one whose folders are most like those of `label_file`; a tie
  /// is an Error.
  std::optional<std::string> find(const fs::path& label_file) const;

 private:
  std::multimap<fs::path, fs::path> images_;
};

}  // namespace lyco

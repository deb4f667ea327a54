#pragma once

#include <functional>
#include <map>
#include <vector>

#include "lyco/io/labels/labels.h"
#include "lyco/io/labels/shapes.h"

// Formats with one label file an image. Each reader fills `labels`, whose source is set.

namespace lyco {

/// The files of a label folder, as paths below it, in natural order.
struct FolderListing {
  fs::path root;
  std::vector<fs::path> json;
  std::vector<fs::path> xml;
  std::vector<fs::path> text;
  std::vector<fs::path> images;  ///< Below `image_root`.
  fs::path image_root;
};

void read_labelme(const FolderListing& folder, Labels& labels);
void read_voc(const FolderListing& folder, Labels& labels);
void read_yolo(const FolderListing& folder, Labels& labels);

/// Runs `read(file, part, remarks)` for all `files` in parallel, each into a `part` with the source
/// and image folders of `labels`, then adds the parts' images, classes and findings to `labels`.
void read_each(const FolderListing& folder, const std::vector<fs::path>& files, Labels& labels,
               const std::function<void(const fs::path&, Labels&, Remarks&)>& read);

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

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lyco/io/labels/labels.h"

namespace lyco {

/// Writes a standard COCO file, with ids from 1, an image at a time.
class CocoWriter {
 public:
  /// `image_folders` are recorded as seen from `home`, the folder where the file will lie.
  CocoWriter(const fs::path& path, const fs::path& home, const std::vector<std::string>& classes,
             const std::vector<fs::path>& image_folders, std::optional<double> min_score);

  /// Returns the id of the image's first annotation. `fruit_ids`, one for each instance, say which
  /// physical fruit each is, where that is known.
  std::int64_t add(const LabelledImage& image, std::span<const int> fruit_ids = {});
  /// An annotation id that the file will not use.
  std::int64_t skip_id() { return ++last_id_; }
  void commit();

 private:
  OutputFile file_;
  std::string images_;  ///< The list of images follows the annotations.
  std::int64_t image_count_ = 0;
  std::int64_t annotation_count_ = 0;
  std::int64_t last_id_ = 0;
};

}  // namespace lyco

#pragma once

#include <map>
#include <string>
#include <vector>

#include "lyco/io/labels/labels.h"

// YOLO's text files, as Ultralytics reads them and as its `predict` and `track` write them.

namespace lyco {

/// What the numbers in a label file mean.
struct YoloClasses {
  std::map<int, std::string> names;  ///< Without any, a class is named by its number.
  int key_point_numbers = 0;         ///< These follow each box in a set for pose models.

  bool operator==(const YoloClasses&) const = default;
};

struct YoloFile {
  fs::path path;               ///< Empty for an image without objects.
  LabelledImage image;         ///< Its name, and its size where that is known.
  const YoloClasses* classes;  ///< Outlives the reading.
};

/// Adds the files' images to `labels`, whose source and image folders are set.
void read_yolo_files(const std::vector<YoloFile>& files, Labels& labels);

}  // namespace lyco

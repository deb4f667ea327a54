#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lyco/core/detection.h"
#include "lyco/core/polygon.h"
#include "lyco/io/files.h"

namespace lyco {

/// One labelled or predicted object.
struct Instance {
  int class_index = 0;
  Box box;
  std::optional<Mask> mask;       ///< Absent where only a box was drawn.
  std::vector<Polygon> polygons;  ///< The outline as drawn, where `mask` is its fill.
  double area = 0;                ///< What COCO's size ranges go by.
  bool crowd = false;             ///< A region where detections are neither right nor wrong.
  std::optional<double> score;

  static Instance of(const Box& box);
  static Instance of(Mask mask);
  static Instance of(const Detection& fruit);
};

/// A prediction without a score counts as certain.
inline double score_of(const Instance& found) { return found.score.value_or(1); }

struct LabelledImage {
  std::string name;  ///< The image's `/`-separated path below one of the labels' image folders.
  std::string id;    ///< What a COCO results list calls it.
  cv::Size size;
  std::string camera;    ///< Empty where nothing says which camera took it.
  fs::path embedded_in;  ///< The labelme file that holds its pixels, if one does.
  std::vector<Instance> instances;
};

/// Something wrong with a label file, with the file and the shape that it is in.
struct Finding {
  bool fault = false;  ///< The labels cannot be used; otherwise it is a warning.
  std::string message;
};

/// Labels or predictions, whatever format they came in.
struct Labels {
  fs::path source;
  std::vector<fs::path> image_folders;  ///< Searched in order.
  std::vector<std::string> classes;
  std::vector<std::pair<std::string, std::string>> category_ids;  ///< COCO's id, and its class.
  std::vector<LabelledImage> images;
  std::vector<Finding> findings;
  std::optional<double> min_score;  ///< The cut that predictions say they were made with.

  /// The index of the class, which is added if it is new.
  int add_class(const std::string& name);
  /// Crowd regions are not counted.
  std::size_t fruit_count() const;
  bool has_masks() const;
};

}  // namespace lyco

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/pipeline/depth_check.h"
#include "lyco/pipeline/frame_analyzer.h"

namespace lyco {

/// One line of images.csv, without the fruit that depth rejected. The counts are unknown for a
/// failed image, and ripeness for a grey one.
struct ImageCounts {
  std::string image;
  std::optional<int> count;
  std::optional<int> ripe;
  std::optional<int> unripe;
  /// Of each class that is no fruit, by its name.
  std::map<std::string, std::optional<int>> others;

  static ImageCounts of(const FrameResult& result, const std::vector<FruitClass>& classes);
};

/// Totals over images. They are sightings: a fruit in two photos counts twice.
struct Totals {
  std::vector<FruitClass> classes;
  int images = 0;
  int fruit = 0;
  int ripe = 0;
  int unripe = 0;
  int rejected = 0;  ///< By depth. They are in no other total.
  bool from_footage = false;
  std::vector<std::pair<std::string, std::string>> failures;  ///< A frame's name, and the cause.
  std::vector<int> by_class = std::vector<int>(classes.size());
  int red = 0;  ///< Fruit that are ripe by the colour rule, and that are not.
  int not_red = 0;
  int sure = 0;  ///< Fruit with a high score, and with a middling one.
  int unsure = 0;
  DepthCheck depth_check;

  void add(const FrameResult& result);
  int failed() const { return static_cast<int>(failures.size()); }
  std::vector<std::string> warnings() const;
  /// Whether the scores are lower than on a farm that the model learnt from.
  bool looks_unfamiliar() const;
};

}  // namespace lyco

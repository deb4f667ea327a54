#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/fruit.h"
#include "lyco/detect/frames.h"

namespace lyco {

/// One line of images.csv, without the fruit that depth rejected. The counts are unknown for a
/// failed image, and ripeness for a grey one.
struct ImageCounts {
  std::optional<int> count;
  std::optional<int> ripe;
  std::optional<int> unripe;

  static ImageCounts of(const FrameResult& result);
  const char* status() const { return count ? "ok" : "failed"; }
};

/// Totals over images. They are sightings: a fruit in two photos counts twice.
struct Totals {
  std::vector<FruitClass> classes;
  int images = 0;
  int failed = 0;
  int fruit = 0;
  int ripe = 0;
  int unripe = 0;
  int rejected = 0;  ///< By depth. They are in no other total.
  bool from_footage = false;
  std::vector<int> by_class = std::vector<int>(classes.size());
  /// Fruit of known colour, by whether their class is ripe, then by whether the colour rule says
  /// so.
  std::array<std::array<int, 2>, 2> agreement{};

  void add(const FrameResult& result);

  /// A warning where the class and the colour rule widely disagree.
  std::optional<std::string> ripeness_warning() const;
};

/// Where an image's overlay lies, below the output folder.
std::string overlay_name(const InputImage& image);

}  // namespace lyco

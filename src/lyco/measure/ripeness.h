#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "lyco/core/detection.h"

namespace lyco {

/// The share of the mask's pixels whose red chromaticity is above 1.4 times their green.
float red_fraction(const cv::Mat& image, const Mask& mask);

/// The paper's rule: most of the fruit is red.
inline bool ripe_by_colour(float red_fraction) { return red_fraction > 0.5F; }

/// The CIELAB hue angle of the mask's mean colour, taken as sRGB. Unknown where that is about grey.
std::optional<float> hue_deg(const cv::Mat& image, const Mask& mask);

/// The stage on the USDA colour scale, from "green" to "red"; empty for an unknown hue.
const char* usda_stage(std::optional<float> hue_deg);

/// True where no pixel has colour, so that the colour rule can say nothing.
bool is_grey(const cv::Mat& image);

/// Whether a class's name says that its fruit are ripe: `ripe`, `fully_ripened`, `redfruit`,
/// `Red tomato` and the like, but not `unripe` or `semi-ripe`.
bool names_ripe_fruit(std::string_view class_name);

/// False for a class that is no fruit, such as `flower`, `tomato_leaf` or `truss`. Any name that
/// does not say so is a fruit's.
bool names_fruit(std::string_view class_name);

/// A number for each class. Two detections may be one thing only if their classes have the same:
/// 0 for all fruit, and its own for any other class.
std::vector<int> kinds_of(const std::vector<FruitClass>& classes);

/// Makes the classes of these names ripe, and no others. Without names, nothing changes.
void choose_ripe_classes(std::vector<FruitClass>& classes, const std::vector<std::string>& names);

enum class RipeBy : std::uint8_t { kClass, kColour };

inline constexpr std::array kRipeByNames{"class", "colour"};

inline const char* ripe_by_name(RipeBy ripe_by) {
  return kRipeByNames.at(static_cast<std::size_t>(ripe_by));
}

/// Gives fruit their `red_fraction`, `hue_deg` and `ripe`.
class Grader {
 public:
  /// By default the class decides, if one of `classes` is ripe.
  Grader(std::vector<FruitClass> classes, const std::optional<std::string>& ripe_by);

  /// Leaves all three unknown for what is no fruit, and in a grey image, where the class says no
  /// more than the colour does. Under pink lamps, only the class can tell ripeness.
  void grade(const cv::Mat& image, std::vector<Detection>& fruit) const;
  bool is_ripe(int class_index, float red_fraction) const;

  const std::vector<FruitClass>& classes() const { return classes_; }
  RipeBy ripe_by() const { return ripe_by_; }

 private:
  std::vector<FruitClass> classes_;
  std::vector<int> kinds_;
  RipeBy ripe_by_;
};

}  // namespace lyco

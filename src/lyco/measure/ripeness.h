#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <string_view>
#include <vector>

#include "lyco/core/detection.h"

namespace lyco {

/// The share of the mask's pixels whose red chromaticity is above 1.4 times their green.
float red_fraction(const cv::Mat& image, const Mask& mask);

/// The paper's rule: most of the fruit is red.
inline bool ripe_by_colour(float red_fraction) { return red_fraction > 0.5F; }

/// True where no pixel has colour, so that the colour rule can say nothing.
bool is_grey(const cv::Mat& image);

/// Whether a class's name says that its fruit are ripe: `ripe`, `fully_ripened`, `redfruit`,
/// `Red tomato` and the like, but not `unripe` or `semi-ripe`.
bool names_ripe_fruit(std::string_view class_name);

enum class RipeBy : std::uint8_t { kClass, kColour };

inline constexpr std::array kRipeByNames{"class", "colour"};

inline const char* ripe_by_name(RipeBy ripe_by) {
  return kRipeByNames.at(static_cast<std::size_t>(ripe_by));
}

/// Gives fruit their `red_fraction` and `ripe`.
class Grader {
 public:
  /// By default the class decides, if one of `classes` is ripe.
  Grader(std::vector<FruitClass> classes, const std::optional<std::string>& ripe_by);

  /// Leaves both unknown in a grey image, where the class says no more than the colour does.
  void grade(const cv::Mat& image, std::vector<Detection>& fruit) const;
  bool is_ripe(int class_index, float red_fraction) const;

  const std::vector<FruitClass>& classes() const { return classes_; }
  RipeBy ripe_by() const { return ripe_by_; }

 private:
  std::vector<FruitClass> classes_;
  RipeBy ripe_by_;
};

}  // namespace lyco

#include "lyco/report/colours.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "lyco/core/text.h"
#include "lyco/measure/ripeness.h"

namespace lyco {
namespace {

std::optional<cv::Vec3b> stage_colour(const FruitClass& fruit_class) {
  const std::string name = lower_case(fruit_class.name);
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (fruit_class.ripe || names_ripe_fruit(name)) return colour::kRipe;
  if (std::ranges::any_of(std::array{"half", "semi", "breaker", "turning", "orange", "pink"}, has))
    return colour::kTurning;
  if (std::ranges::any_of(std::array{"green", "unripe", "immature"}, has)) return colour::kUnripe;
  return std::nullopt;
}

}  // namespace

cv::Vec3b ripeness_colour(std::optional<bool> ripe) {
  if (!ripe) return colour::kFruit;
  return *ripe ? colour::kRipe : colour::kUnripe;
}

std::vector<std::string> class_colours(const std::vector<FruitClass>& classes) {
  const std::array<cv::Vec3b, 3> plain{{{11, 114, 181}, {138, 148, 144}, {138, 90, 43}}};
  constexpr double kDarker = 0.68;
  std::map<std::string, int> uses;
  std::vector<std::string> colours;
  for (std::size_t unnamed = 0; const FruitClass& one : classes) {
    const std::optional<cv::Vec3b> stage = stage_colour(one);
    const cv::Vec3b rgb = stage ? *stage : plain.at(unnamed++ % plain.size());
    colours.push_back(css_colour(rgb * std::pow(kDarker, uses[css_colour(rgb)]++ % 3)));
  }
  return colours;
}

std::string css_colour(const cv::Vec3b& rgb) {
  return fmt::format("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]);
}

std::string colour_variables() {
  return fmt::format(
      ":root {{ --ripe: {}; --unripe: {}; --turning: {}; --fruit: {}; --false: {}; }}",
      css_colour(colour::kRipe), css_colour(colour::kUnripe), css_colour(colour::kTurning),
      css_colour(colour::kFruit), css_colour(colour::kFalse));
}

}  // namespace lyco

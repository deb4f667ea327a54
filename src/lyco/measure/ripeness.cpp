#include "lyco/measure/ripeness.h"

#include <algorithm>
#include <regex>
#include <span>

#include "lyco/core/error.h"
#include "lyco/core/field.h"
#include "lyco/core/text.h"

namespace lyco {

float red_fraction(const cv::Mat& image, const Mask& mask) {
  if (mask.empty()) return 0;
  std::int64_t red = 0;
  mask.for_each_stretch([&](int x, int top, int bottom) {
    const std::uint8_t* pixel = image.ptr(top, x);
    // Both chromaticities have the same denominator, so the rule is red > 7/5 green.
    for (int y = top; y < bottom; ++y, pixel += image.step[0]) {
      red += static_cast<int>(5 * pixel[0] > 7 * pixel[1]);
    }
  });
  return static_cast<float>(static_cast<double>(red) / static_cast<double>(mask.area()));
}

bool is_grey(const cv::Mat& image) {
  for (int y = 0; y < image.rows; ++y) {
    const auto coloured = [](const cv::Vec3b& rgb) { return rgb[0] != rgb[1] || rgb[1] != rgb[2]; };
    if (std::ranges::any_of(std::span(image.ptr<cv::Vec3b>(y), image.cols), coloured)) return false;
  }
  return true;
}

bool names_ripe_fruit(std::string_view class_name) {
  // The prefixes b_ and l_ are the sizes in Laboro's own class names.
  static const std::regex kRipe(
      "([bl]_)?((tomato|fruit)[ _-]?)?(red|(fully[ _-]?)?ripe(ned)?)([ "
      "_-]?(tomato(es)?|fruits?))?");
  return class_name.size() < 64 && std::regex_match(lower_case(class_name), kRipe);
}

Grader::Grader(std::vector<FruitClass> classes, const std::optional<std::string>& ripe_by)
    : classes_(std::move(classes)) {
  const bool has_ripe_class = std::ranges::any_of(classes_, &FruitClass::ripe);
  if (ripe_by == "class" && !has_ripe_class) {
    throw UsageError(
        "--ripe-by class needs a class that is ripe, and there is none; use --ripe-by colour");
  }
  ripe_by_ = chosen<RipeBy>(ripe_by.value_or(has_ripe_class ? "class" : "colour"), kRipeByNames);
}

void Grader::grade(const cv::Mat& image, std::vector<Detection>& fruit) const {
  if (fruit.empty() || is_grey(image)) return;
  for (Detection& one : fruit) {
    const float red = red_fraction(image, one.mask);
    one.red_fraction = red;
    one.ripe = is_ripe(one.class_index, red);
  }
}

bool Grader::is_ripe(int class_index, float red_fraction) const {
  return ripe_by_ == RipeBy::kClass ? classes_[class_index].ripe : ripe_by_colour(red_fraction);
}

}  // namespace lyco

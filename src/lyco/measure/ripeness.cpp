#include "lyco/measure/ripeness.h"

#include <algorithm>
#include <regex>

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
  return std::all_of(image.begin<cv::Vec3b>(), image.end<cv::Vec3b>(),
                     [](const cv::Vec3b& rgb) { return rgb[0] == rgb[1] && rgb[1] == rgb[2]; });
}

bool names_ripe_fruit(std::string_view class_name) {
  // The prefixes b_ and l_ are the sizes in Laboro's own class names.
  static const std::regex kRipe(
      "([bl]_)?((tomato|fruit)[ _-]?)?(red|(fully[ _-]?)?ripe(ned)?)([ "
      "_-]?(tomato(es)?|fruits?))?");
  return class_name.size() < 64 && std::regex_match(lower_case(class_name), kRipe);
}

}  // namespace lyco

#include "lyco/measure/ripeness.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <regex>
#include <set>
#include <span>

#include "lyco/core/error.h"
#include "lyco/core/field.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

/// Grow lights of red and blue LEDs make even the leaves red, by the colour rule.
bool is_under_pink_lamps(const cv::Mat& image) {
  constexpr int kSide = 16;
  constexpr int kLitLevel = 40;
  int lit = 0;
  int pink = 0;
  for (int i = 0; i < kSide * kSide; ++i) {
    const auto& rgb =
        image.at<cv::Vec3b>(i / kSide * image.rows / kSide, i % kSide * image.cols / kSide);
    if (std::max({rgb[0], rgb[1], rgb[2]}) < kLitLevel) continue;
    ++lit;
    pink += 5 * rgb[0] > 7 * rgb[1] && 5 * rgb[2] > 6 * rgb[1] ? 1 : 0;
  }
  return lit > kSide && 2 * pink > lit;
}

/// Its words in small letters, without the s of a plural: "TomatoFlowers_2" has tomato and flower.
std::vector<std::string> singular_words(std::string_view name) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const auto is_small = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0;
  };
  std::vector<std::string> words(1);
  char last = 0;
  for (const char letter : name) {
    const bool in_word = is_capital(letter) || is_small(letter);
    if (!in_word || (is_capital(letter) && is_small(last))) words.emplace_back();
    if (in_word) words.back() += letter;
    last = letter;
  }
  for (std::string& word : words) {
    word = lower_case(word);
    if (word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
  }
  return words;
}

}  // namespace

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

std::optional<float> hue_deg(const cv::Mat& image, const Mask& mask) {
  constexpr double kSamples = 100;
  constexpr double kLeastChroma = 4;
  const int step = std::max(cvRound(std::sqrt(static_cast<double>(mask.area()) / kSamples)), 1);
  cv::Vec3d sum;
  int count = 0;
  mask.for_each_stretch([&](int x, int top, int bottom) {
    if (x % step != 0) return;
    for (int y = top + (bottom - top - 1) % step / 2; y < bottom; y += step, ++count)
      sum += cv::Vec3d(image.at<cv::Vec3b>(y, x));
  });
  if (count == 0) return std::nullopt;

  // By the formulas, since cv::cvtColor first fills its tables for longer than a frame takes.
  cv::Vec3d linear = sum / (255.0 * count);
  for (double& value : linear.val)
    value = value > 0.04045 ? std::pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
  // Each of X, Y and Z is divided by that of D65 white.
  const cv::Matx33d xyz_from_rgb(0.4339, 0.3762, 0.1899, 0.2126, 0.7152, 0.0722, 0.0177, 0.1095,
                                 0.8728);
  cv::Vec3d root = xyz_from_rgb * linear;
  for (double& value : root.val)
    value = value > 0.008856 ? std::cbrt(value) : 7.787 * value + 16.0 / 116;
  const double a = 500 * (root[0] - root[1]);
  const double b = 200 * (root[1] - root[2]);
  if (std::hypot(a, b) < kLeastChroma) return std::nullopt;
  // From -90 to 270, so that neither a purple nor a bluish green fruit wraps round.
  return static_cast<float>(90 - std::atan2(a, b) * 180 / std::numbers::pi);
}

const char* usda_stage(std::optional<float> hue_deg) {
  // The first two borders are from "Classification of tomato ripeness and maturity by food
  // colorimetry". The others are a*/b* of 0.08, 0.60 and 0.95, from Batu, J. Food Eng. 61 (2004).
  constexpr std::array<std::pair<float, const char*>, 5> kLeastHues{
      {{114, "green"}, {101, "breaker"}, {85, "turning"}, {59, "pink"}, {46.5F, "light_red"}}};
  if (!hue_deg) return "";
  for (const auto& [least, name] : kLeastHues) {
    if (*hue_deg > least) return name;
  }
  return "red";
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

bool names_fruit(std::string_view class_name) {
  static const std::set<std::string> kFruit{"fruit", "tomato", "tomatoe", "rot"};
  static const std::set<std::string> kOthers{
      "flower",  "blossom", "bloom",  "bud",    "inflorescence", "leaf",       "leave",
      "leaflet", "foliage", "stem",   "stalk",  "peduncle",      "pedicel",    "petiole",
      "calyx",   "sepal",   "truss",  "trusse", "bunch",         "bunche",     "cluster",
      "branch",  "branche", "node",   "shoot",  "sucker",        "plant",      "trunk",
      "weed",    "pole",    "pipe",   "wire",   "string",        "clip",       "marker",
      "tag",     "hand",    "person", "bee",    "insect",        "background", "flor",
      "flore",   "fleur",   "fiore",  "bloem",  "blüte",         "花"};
  // The last noun decides: a tomato truss is no fruit, but a truss tomato is, as is a tomato with
  // its calyx.
  bool is_fruit = true;
  for (const std::string& word : singular_words(class_name)) {
    if (word == "with" || word == "without" || word == "on" || word == "in" || word == "by") break;
    if (kFruit.contains(word)) is_fruit = true;
    if (kOthers.contains(word.starts_with("tomato") ? word.substr(6) : word)) is_fruit = false;
  }
  return is_fruit;
}

std::vector<int> kinds_of(const std::vector<FruitClass>& classes) {
  std::vector<int> kinds;
  kinds.reserve(classes.size());
  for (const FruitClass& one : classes)
    kinds.push_back(names_fruit(one.name) ? 0 : static_cast<int>(kinds.size()) + 1);
  return kinds;
}

void choose_ripe_classes(std::vector<FruitClass>& classes, const std::vector<std::string>& names) {
  if (names.empty()) return;
  std::vector<std::string> known;
  for (FruitClass& one : classes) {
    one.ripe = false;
    if (names_fruit(one.name)) known.push_back(one.name);
  }
  for (const std::string& given : names) {
    const std::string_view name = trim(given);
    if (std::ranges::count(known, name) == 0) {
      throw UsageError("--ripe-classes: \"{}\" is no class of fruit; the classes are {}", name,
                       fmt::join(known, ", "));
    }
    std::ranges::find(classes, name, &FruitClass::name)->ripe = true;
  }
}

Grader::Grader(std::vector<FruitClass> classes, const std::optional<std::string>& ripe_by)
    : classes_(std::move(classes)), kinds_(kinds_of(classes_)) {
  const bool has_ripe_class = std::ranges::any_of(classes_, &FruitClass::ripe);
  if (ripe_by == "class" && !has_ripe_class) {
    throw UsageError(
        "--ripe-by class needs a class that is ripe, and there is none; name one with "
        "--ripe-classes, or use --ripe-by colour");
  }
  ripe_by_ = chosen<RipeBy>(ripe_by.value_or(has_ripe_class ? "class" : "colour"), kRipeByNames);
}

void Grader::grade(const cv::Mat& image, std::vector<Detection>& fruit) const {
  if (fruit.empty() || is_grey(image)) return;
  const bool true_colours = !is_under_pink_lamps(image);
  if (!true_colours && ripe_by_ == RipeBy::kColour) return;
  for (Detection& one : fruit) {
    if (kinds_[one.class_index] != 0) continue;
    if (true_colours) one.hue_deg = hue_deg(image, one.mask);
    const float red = red_fraction(image, one.mask);
    one.red_fraction = red;
    one.ripe = is_ripe(one.class_index, red);
  }
}

bool Grader::is_ripe(int class_index, float red_fraction) const {
  return ripe_by_ == RipeBy::kClass ? classes_[class_index].ripe : ripe_by_colour(red_fraction);
}

}  // namespace lyco

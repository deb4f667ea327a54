#include "lyco/train/data/stages.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

struct Stage {
  double first_hue;  ///< In degrees, from red through yellow to green.
  double last_hue;
  double least_saturation;
};

constexpr std::array<Stage, kStageNames.size()> kStages{
    {{62, 160, 0.1}, {23, 50, 0.48}, {-25, 13, 0.48}}};

cv::Vec3f convert(const cv::Vec3f& colour, cv::ColorConversionCodes code) {
  cv::Mat_<cv::Vec3f> pixel(1, 1, colour);
  cv::cvtColor(pixel, pixel, code);
  return pixel(0);
}

/// Leaves out the rim, where the fruit blends with what lies around it.
cv::Vec3d inner_colour(const cv::Mat& image, const Mask& mask) {
  cv::Mat depth;
  cv::copyMakeBorder(mask.patch(), depth, 1, 1, 1, 1, cv::BORDER_CONSTANT);
  cv::distanceTransform(depth, depth, cv::DIST_L2, cv::DIST_MASK_3);
  const cv::Mat inner =
      depth(cv::Rect({1, 1}, mask.bounds().size())) > cv::norm(depth, cv::NORM_INF) / 4;
  return cv::Vec3d(cv::mean(image(mask.bounds()), inner).val);
}

}  // namespace

std::optional<int> stage_of_colour(const cv::Vec3d& rgb) {
  const cv::Vec3f hsv = convert(rgb, cv::COLOR_RGB2HSV);
  const double hue = std::remainder(hsv[0], 360);
  const auto* stage = std::ranges::find_if(kStages, [&](const Stage& one) {
    return hue >= one.first_hue && hue <= one.last_hue && hsv[1] >= one.least_saturation;
  });
  if (stage == kStages.end()) return std::nullopt;
  return stage - kStages.begin();
}

cv::Vec3d draw_fruit_colour(Random& random) {
  const bool green = random.chance(0.45);
  const double hue = green ? random.uniform(62, 150) : random.uniform(-12, 52);
  const double saturation = green ? random.uniform(0.1, 0.6) : random.uniform(0.55, 0.97);
  return convert(cv::Vec3d(std::fmod(hue + 360, 360), saturation, 1), cv::COLOR_HSV2RGB);
}

void grade_by_colour(Labels& labels, const std::vector<std::string>& names) {
  std::array<int, kStageNames.size()> classes{};
  std::ranges::transform(kStageNames, classes.begin(),
                         [&](const char* name) { return labels.add_class(name); });
  const auto is_meant = [&](const Instance& fruit) {
    return !fruit.crowd && std::ranges::count(names, labels.classes[fruit.class_index]) > 0;
  };
  tbb::parallel_for_each(labels.images, [&](LabelledImage& image) {
    if (std::ranges::none_of(image.instances, is_meant)) return;
    const cv::Mat pixels = load_image(labels, image);
    for (Instance& fruit : image.instances) {
      // A box holds too much else for its colour to be the fruit's.
      if (!is_meant(fruit) || !fruit.mask || fruit.mask->empty()) continue;
      if (const auto stage = stage_of_colour(inner_colour(pixels, *fruit.mask)))
        fruit.class_index = classes.at(*stage);
    }
  });
}

}  // namespace lyco

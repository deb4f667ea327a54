#include "lyco/simulate/material.h"

#include <opencv2/imgproc.hpp>

#include "lyco/simulate/noise.h"

namespace lyco::sim {
namespace {

const cv::Size kTextureSize(kTextureSide, kTextureSide);

cv::Mat_<float> mottling(double coarse, double fine, Random& random) {
  const cv::Mat_<float> blotches = smooth_noise(kTextureSize, 24, random);
  return 1 + coarse * blotches + fine * smooth_noise(kTextureSize, 3, random);
}

/// A pale midrib and side veins, with the blade bulging between them.
cv::Mat_<float> leaf_texture(Random& random) {
  constexpr int kMiddle = kTextureSide / 2;
  cv::Mat_<float> veins(kTextureSize, 0.0F);
  cv::line(veins, {kMiddle, 0}, {kMiddle, kTextureSide}, 1.3, 5);
  for (int y = 0; y < kTextureSide; y += 30) {
    for (const int edge : {0, kTextureSide}) {
      cv::line(veins, {kMiddle, y + random.index(12)}, {edge, y + 45 + random.index(12)}, 1, 1);
    }
  }
  cv::Mat_<float> furrows;
  cv::GaussianBlur(veins, furrows, {}, 5);
  cv::GaussianBlur(veins, veins, {}, 0.8);
  return mottling(0.06, 0.035, random) + 0.6 * veins - 0.9 * furrows;
}

/// From green through breaker, orange and light red to red.
cv::Vec3f skin_colour(float ripeness) {
  static const std::array<cv::Vec3f, 6> kRamp{{{112, 148, 66},
                                               {150, 160, 72},
                                               {196, 146, 64},
                                               {208, 110, 52},
                                               {200, 72, 42},
                                               {180, 42, 32}}};
  const float place = std::clamp(ripeness, 0.0F, 0.999F) * (kRamp.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return kRamp.at(below) + (kRamp.at(below + 1) - kRamp.at(below)) * (place - std::floor(place));
}

}  // namespace

const Material& material_of(Surface surface) {
  static const std::array<Material, 5> kMaterials = [] {
    Random random{0};
    return std::array<Material, 5>{{{mottling(0.015, 0.008, random), 130, 80},
                                    {leaf_texture(random), 22, 6},
                                    {mottling(0.05, 0.06, random), 26, 5},
                                    {mottling(0.04, 0.01, random), 30, 10},
                                    {mottling(0.01, 0.005, random), 60, 14}}};
  }();
  return kMaterials.at(static_cast<std::size_t>(surface));
}

cv::Vec3f colour_at(const Part& part, const Vertex& vertex) {
  if (part.fruit == 0) return part.colour;
  // Red spreads from the blossom end, and covers the share of the skin that the ripeness gives: on
  // a ball, the share below a level is in proportion to its height. The shoulders stay darker.
  const float up = vertex.position[2];
  const float share = part.ripeness;
  const float below = std::clamp((up + 1) / 2, 0.01F, 0.99F);
  const float blush = 1e-3F + 1.5F * std::min(share, 1 - share);
  const float turned = std::clamp(0.5F + (share - below) / blush, 0.0F, 1.0F);
  // In Laboro's photos a fruit is still orange until nearly all of it has turned.
  const float red = 0.28F + 0.4F * share + 3.2F * std::max(share - 0.9F, 0.0F);
  return skin_colour(std::lerp(0.4F * share, red, turned)).mul(part.colour) *
         ((1 - 0.08F * up) / 255);
}

}  // namespace lyco::sim

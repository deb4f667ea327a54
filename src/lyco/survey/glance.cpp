#include "lyco/survey/glance.h"

#include <opencv2/imgproc.hpp>

#include "lyco/formats/json_types.h"
#include "lyco/survey/survey_frame.h"

namespace lyco {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sighting, box, centre, radius_px, relative_error, contrast,
                                   depth_mm, diameter_mm, foreground, is_uneven, red_fraction,
                                   score, class_index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Corners, places, descriptors)

namespace {

bool is_black(const cv::Mat& image) {
  constexpr double kDarkest = 8;
  cv::Mat samples;
  cv::resize(image, samples, {32, 32}, 0, 0, cv::INTER_NEAREST);
  return cv::norm(samples, cv::NORM_INF) < kDarkest;
}

}  // namespace

Glance glance_at(const FrameResult& result, const Pixels& pixels, bool with_corners) {
  Glance glance{.coarse_depth = coarse_depth(pixels.depth, result.camera),
                .black = result.fruit.empty() && is_black(pixels.colour)};
  for (std::size_t i = 0; i < result.fruit.size(); ++i) {
    glance.sightings.push_back(sighting_of(result.fruit[i], result.measurements[i], pixels));
  }
  if (with_corners) glance.corners = find_corners(pixels.colour);
  return glance;
}

void to_json(Json& json, const Glance& glance) {
  json = {glance.sightings, glance.coarse_depth, glance.corners, glance.black};
}

void from_json(const Json& json, Glance& glance) {
  json.at(0).get_to(glance.sightings);
  cv::from_json(json.at(1), glance.coarse_depth);
  json.at(2).get_to(glance.corners);
  json.at(3).get_to(glance.black);
}

}  // namespace lyco

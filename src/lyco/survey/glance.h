#pragma once

#include "lyco/detect/frames.h"
#include "lyco/formats/json.h"
#include "lyco/survey/corners.h"
#include "lyco/survey/sighting.h"

namespace lyco {

/// All that a survey needs of a frame's pixels.
struct Glance {
  std::vector<Sighting> sightings;
  cv::Mat coarse_depth;
  Corners corners;     ///< Where the motion is to be told from the images.
  bool black = false;  ///< As when the lamp failed: that is no view of a stretch without fruit.
};

/// Any number of threads may call it at once.
Glance glance_at(const FrameResult& result, const Pixels& pixels, bool with_corners);

void to_json(Json& json, const Glance& glance);
void from_json(const Json& json, Glance& glance);

}  // namespace lyco

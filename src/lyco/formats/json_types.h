#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/core/camera.h"
#include "lyco/core/fruit.h"
#include "lyco/formats/json.h"

// Plain types as JSON, exactly. Pixels become binary values, which only MessagePack can hold.

namespace cv {

template <typename T>
void to_json(lyco::Json& json, const Point_<T>& point) {
  json = {point.x, point.y};
}
template <typename T>
void from_json(const lyco::Json& json, Point_<T>& point) {
  point = {json.at(0).get<T>(), json.at(1).get<T>()};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point3d, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rect, x, y, width, height)

/// `bytes` is continuous, with one channel of 8 bits.
void to_json(lyco::Json& json, const Mat& bytes);
void from_json(const lyco::Json& json, Mat& bytes);

}  // namespace cv

namespace lyco {

void to_json(Json& json, const Mask& mask);
void from_json(const Json& json, Mask& mask);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FruitClass, name, ripe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fruit, mask, score, class_index, red_fraction, ripe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Intrinsics, fx, fy, cx, cy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rotation, yaw, pitch, roll)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Camera, name, size, intrinsics, position_mm, rotation_deg,
                                   depth_unit_mm, foreground_mm, foreground_intensity)

}  // namespace lyco

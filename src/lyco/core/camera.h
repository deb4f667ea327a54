#pragma once

#include <opencv2/core/affine.hpp>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lyco/core/field.h"
#include "lyco/core/settings.h"

// Camera axes: x to the right of the image, y down it, z along the view. Depth is z.
// Trolley axes: x along the rail, y to its left, z up. Both are in millimetres.

namespace lyco {

/// A pinhole. `cx` and `cy` are as in rig.toml and the RealSense SDK, where pixel centres are whole
/// numbers. The functions take and give pixels as Box and Mask do, with centres at halves.
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;

  /// `point` lies in front of the camera.
  cv::Point2d project(cv::Point3d point) const {
    return {fx * point.x / point.z + cx + 0.5, fy * point.y / point.z + cy + 0.5};
  }
  cv::Point3d back_project(cv::Point2d pixel, double depth_mm) const {
    return cv::Point3d((pixel.x - 0.5 - cx) / fx, (pixel.y - 0.5 - cy) / fy, 1) * depth_mm;
  }

  bool operator==(const Intrinsics&) const = default;
};

/// Unknown where the camera has no `fx`.
std::optional<Intrinsics> lens_of(const Camera& camera);
void set_lens(Camera& camera, const Intrinsics& lens);

/// Empty for a camera that takes any size.
inline cv::Size image_size_of(const Camera& camera) { return {camera.width, camera.height}; }

/// The angles are right-handed about the trolley's axes: roll about y, then pitch about x, then yaw
/// about z. An unrotated camera looks along +y, with the right of its image towards +x.
cv::Affine3d trolley_from_camera(const Camera& camera);

/// The camera's angles, as a line of rig.toml.
std::string rotation_line(const Camera& camera);

std::vector<Field> fields_of(Camera& camera);

/// Refuses values past their limits, and some of the fields that go together without the rest.
void check_camera(const Camera& camera);

struct Rig {
  std::vector<Camera> cameras;

  /// Null if there is none of that name.
  const Camera* find(std::string_view name) const;
  /// An unknown name is an Error that lists the known ones.
  const Camera& at(std::string_view name) const;
  /// The cameras' names, for a message.
  std::string names() const;
};

}  // namespace lyco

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

/// A lens. `cx` and `cy` are as in rig.toml and the RealSense SDK, where pixel centres are whole
/// numbers. The functions take and give pixels as Box and Mask do, with centres at halves.
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
  std::array<double, 5> distortion{};  ///< Brown and Conrady's, as a Camera has it.
  /// Fitzgibbon's division model, for lenses that nobody calibrated: the ray of (x, y), in focal
  /// lengths from the centre, is (x, y, 1 + division * (x^2 + y^2)). A fisheye has about -1/3.
  double division = 0;

  /// `point` lies within the lens's field of view.
  cv::Point2d project(cv::Point3d point) const;
  /// The pixel's direction, of any length.
  cv::Point3d ray(cv::Point2d pixel) const;

  cv::Point3d back_project(cv::Point2d pixel, double depth_mm) const {
    const cv::Point3d direction = ray(pixel);
    return direction * (depth_mm / direction.z);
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

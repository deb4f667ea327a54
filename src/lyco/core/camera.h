#pragma once

#include <opencv2/core/affine.hpp>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// Degrees, right-handed about the trolley's axes: roll about y, then pitch about x, then yaw about
/// z. An unrotated camera looks along +y, with the right of its image towards +x.
struct Rotation {
  double yaw = 0;    ///< 180 looks at the other side.
  double pitch = 0;  ///< Positive looks up.
  double roll = 0;

  bool operator==(const Rotation&) const = default;
};

/// One `[[camera]]` of rig.toml. The default is a camera of which nothing is known.
struct Camera {
  std::string name;
  std::optional<cv::Size> size;  ///< An image of another size is refused.
  std::optional<Intrinsics> intrinsics;
  cv::Point3d position_mm;  ///< In trolley axes.
  Rotation rotation_deg;
  double depth_unit_mm = 1;  ///< Of 16-bit depth.
  /// A fruit farther from the camera, level and square to the rail, belongs to another row.
  std::optional<double> foreground_mm;
  /// The paper's cut-off: in an 8-bit depth picture, the near row is brighter than this.
  std::optional<double> foreground_intensity;

  cv::Affine3d trolley_from_camera() const;

  bool operator==(const Camera&) const = default;
};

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

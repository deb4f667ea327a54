#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/formats/files.h"

// A depth image is aligned to its colour image, has one channel, and is zero without a reading:
//   CV_16U  distances, in the camera's depth_unit_mm
//   CV_32F  distances in metres
//   CV_8U   a picture as in the paper: brighter is nearer, on no known scale
// An empty cv::Mat stands for no depth. `encode_image(depth, ".png")` writes the first and the
// last.

namespace lyco {

/// Refuses a coloured picture. Errors give the cause alone; the caller names the file.
cv::Mat read_depth(const fs::path& path);
/// Also refuses another size than its colour image's. Errors name the depth file.
cv::Mat read_aligned_depth(const fs::path& path, cv::Size colour_size);

/// A copy of floating-point depth as CV_32F, with zero for all that is no distance.
cv::Mat clean_metres(const cv::Mat& depth);

/// Whether the word `depth` is in the file's name or its folder's, and its format can hold depth.
/// The pixels cannot tell a depth image from a grey photo.
bool is_depth_name(const fs::path& path);

/// A colour image's depth file, or else why it has none.
struct DepthPartner {
  std::string path;
  std::string failure;
};

/// The partner below `folder` of each of the files `colour_paths`. Partners have the same name and
/// subfolders, apart from the extension and from words such as `rgb`, `color` and `depth`.
std::vector<DepthPartner> pair_depth(const std::vector<std::string>& colour_paths,
                                     const fs::path& folder);

}  // namespace lyco

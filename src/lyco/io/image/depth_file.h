#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/core/image.h"
#include "lyco/io/files.h"

namespace lyco {

/// Refuses a coloured picture. Errors give the cause alone; the caller names the file.
cv::Mat read_depth(const fs::path& path);
/// Also refuses another size than its colour image's. Errors name the depth file.
cv::Mat read_aligned_depth(const fs::path& path, cv::Size colour_size);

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

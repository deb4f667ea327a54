#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/detection.h"

namespace lyco {

/// Why the picture may not show the fruit that hang before the camera, such as "too dark"; nothing
/// for a good one. `found` are the fruit that were found in it: a smooth red patch that is one of
/// them, and is in focus, is no finger.
std::optional<std::string> picture_flaw(const cv::Mat& image, const std::vector<Detection>& found);

/// Equal for two copies of a colour or depth image, and different for two exposures of one scene,
/// whose noise differs. 0 for an empty or a plain image, which looks the same from anywhere.
std::uint64_t fingerprint_of(const cv::Mat& image);

}  // namespace lyco

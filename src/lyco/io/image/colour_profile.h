#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace lyco {

/// Turns `image`, whose colours the ICC `profile` describes, into sRGB. As in a viewer, a profile
/// that is empty, damaged or not for RGB changes nothing.
void convert_to_srgb(cv::Mat& image, std::string_view profile);

/// Cameras that are set to Adobe RGB only name this profile, in their EXIF data.
const std::string& adobe_rgb_profile();

}  // namespace lyco

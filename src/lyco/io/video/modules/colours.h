#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/io/video/modules/ffmpeg.h"

namespace lyco {

/// The frame in the colours of an ordinary photo, whatever its tags say that it holds: HDR and wide
/// gamuts are mapped to those. Without tags, its matrix is BT.601's.
cv::Mat to_rgb(const AVFrame& frame);

/// The frame's brightness, at `size`.
cv::Mat to_grey(const AVFrame& frame, cv::Size size);

}  // namespace lyco

#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "lyco/io/video/modules/ffmpeg.h"

namespace lyco {

/// How a container asks a player to crop and turn the stored picture, as a phone held upright does.
class Framing {
 public:
  Framing() = default;
  explicit Framing(SideData data);

  void crop(AVFrame& frame) const;
  /// It may change the pixels of `stored`.
  cv::Mat upright(const cv::Mat& stored) const;

 private:
  std::array<std::uint32_t, 4> margins_{};  ///< Top, bottom, left and right.
  bool transpose_ = false;
  bool flip_x_ = false;
  bool flip_y_ = false;
};

}  // namespace lyco

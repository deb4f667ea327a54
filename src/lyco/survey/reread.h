#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace lyco {

struct WantedFrame {
  int number = 0;
  std::string path;
  std::size_t place = 0;  ///< In a video or a recording, from 0.
};

/// Hands each frame's number and image to `take`, from any thread. One that cannot be read is left
/// out. The frames of one file follow each other in `wanted`, ascending.
void reread(const std::vector<WantedFrame>& wanted,
            const std::function<void(int, const cv::Mat&)>& take);

}  // namespace lyco

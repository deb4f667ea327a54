#include "lyco/io/video/modules/framing.h"

#include <cstdlib>
#include <opencv2/core.hpp>

namespace lyco {

Framing::Framing(SideData data) {
  data[AV_PKT_DATA_FRAME_CROPPING].copy(reinterpret_cast<char*>(margins_.data()), sizeof margins_);
  std::array<std::int32_t, 9> matrix{};
  data[AV_PKT_DATA_DISPLAYMATRIX].copy(reinterpret_cast<char*>(matrix.data()), sizeof matrix);
  transpose_ = std::llabs(matrix[0]) < std::llabs(matrix[1]);
  flip_x_ = matrix[transpose_ ? 3 : 0] < 0;
  flip_y_ = matrix[transpose_ ? 1 : 4] < 0;
}

void Framing::crop(AVFrame& frame) const {
  std::tie(frame.crop_top, frame.crop_bottom, frame.crop_left, frame.crop_right) =
      std::tuple_cat(margins_);
  av_frame_apply_cropping(&frame, AV_FRAME_CROP_UNALIGNED);
}

cv::Mat Framing::upright(const cv::Mat& stored) const {
  cv::Mat image = transpose_ ? cv::Mat(stored.t()) : stored;
  if (flip_x_) cv::flip(image, image, 1);
  if (flip_y_) cv::flip(image, image, 0);
  return image;
}

}  // namespace lyco

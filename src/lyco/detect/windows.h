#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/core/mask.h"

// Into and out of the mask head, which sees a fruit as a square grid of cells over its window.

namespace lyco {

/// RoIAlign with one sample a cell: fills `cells` with the `features`, f32 or bytes, interpolated
/// at the centres of a grid over `window`. The window is in the features' own pixels.
void cut_window(const cv::Mat& features, const Box& window, cv::Mat& cells);

/// The pixels of `window` where the interpolated `logits` are positive.
Mask paste_window(const cv::Mat& logits, const Box& window, cv::Size image_size);

/// The overlap with the true mask that the head's own probabilities lead one to expect.
float expected_iou(const cv::Mat& logits);

}  // namespace lyco

#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/detection.h"

namespace lyco {

/// Scores are cut after this, so that a cut made on the written score agrees.
inline double round_score(double score) { return std::round(1e5 * score) / 1e5; }

/// The fruit that a look is for.
enum class Sizes : std::uint8_t { kAll, kSmall };

/// A model's way from an image to masks, with the buffers for one image at a time.
class Segmenter {
 public:
  Segmenter() = default;
  Segmenter& operator=(const Segmenter&) = delete;
  virtual ~Segmenter() = default;

  /// Another one, which shares the weights and may run at the same time.
  virtual std::unique_ptr<Segmenter> clone() const = 0;
  /// The fruit that reach `min_score` when `image` is scaled to `scaled`, in any order.
  virtual std::vector<Detection> segment(const cv::Mat& image, cv::Size scaled, double min_score,
                                         Sizes sizes) = 0;

  /// Whether its own NMS has the last word on fruit of one class.
  virtual bool suppresses_within_classes() const { return false; }

 protected:
  Segmenter(const Segmenter&) = default;
};

}  // namespace lyco

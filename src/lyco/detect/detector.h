#pragma once

#include <memory>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/detection.h"
#include "lyco/detect/options.h"
#include "lyco/detect/segmenter.h"
#include "lyco/net/model.h"

namespace lyco {

/// A frame is one of many, all of which are analysed at one size unless the options ask for tiles.
enum class Capture : std::uint8_t { kPhoto, kFrame };

/// The size to which an image is scaled for the network: `size` on its long side, but a panorama
/// keeps at least half of that on its short side, so that its fruit stay large enough to find.
/// A `short_side` other than 0 is torchvision's rule instead: the largest size within both.
cv::Size network_size(cv::Size image_size, int size, int short_side = 0);

/// Image in, fruit out. Any number of threads may call it at once.
class Detector {
 public:
  Detector(const Model& model, const DetectorOptions& options);

  /// `image` is 8-bit RGB of any size. The fruit come by falling score.
  std::vector<Detection> detect(const cv::Mat& image, Capture capture = Capture::kPhoto) const;

  /// With the model's score and size where none was given, and the precision that really runs.
  const DetectorOptions& options() const { return options_; }

 private:
  std::unique_ptr<Segmenter> borrow_segmenter() const;
  std::vector<Detection> find_fruit(const cv::Mat& image, Tiles tiles, Segmenter& segmenter) const;

  DetectorOptions options_;
  int short_side_;     ///< The model's limit, which holds only at the model's own size.
  double sure_score_;  ///< The model's own cut, which decides on closer looks whatever the user's.
  std::vector<int> kinds_;  ///< Of the classes.
  Tiles frame_tiles_;
  Tiles photo_tiles_;
  std::unique_ptr<const Segmenter> pattern_;  ///< Cloned, and never run.
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Segmenter>> idle_;
};

}  // namespace lyco

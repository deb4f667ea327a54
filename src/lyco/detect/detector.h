#pragma once

#include <memory>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "lyco/core/fruit.h"
#include "lyco/detect/segmenter.h"
#include "lyco/engine/precision.h"
#include "lyco/measure/ripeness.h"
#include "lyco/net/model.h"

namespace lyco {

/// When to look closer, in tiles, for fruit that are too small at the network's size.
enum class Tiles : std::uint8_t {
  kOff,
  kAuto,    ///< In a large photo, where many of its fruit are small.
  kAlways,  ///< Down to the image's own pixels.
};

inline constexpr auto kTilesNames = std::to_array<const char*>({"off", "auto", "always"});

/// A frame is one of many, all of which are analysed at one size unless the options ask for tiles.
enum class Capture : std::uint8_t { kPhoto, kFrame };

struct DetectorOptions {
  std::optional<double> min_score;    ///< Default: the model's.
  std::optional<int> size;            ///< The network's long side. Default: the model's.
  std::optional<int> max_detections;  ///< Default: no limit.
  std::optional<RipeBy> ripe_by;      ///< Default: the class, where the model has a ripe one.
  Precision precision = Precision::kAuto;
  std::optional<Tiles> tiles;  ///< Default: kAuto, but kOff with a `size` and for Mask R-CNN.
  Device device = Device::kCpu;
  /// That share one image. More answer sooner, but images side by side waste less.
  int cores = 1;
};

/// The options with the model's defaults filled in, and the precision that really runs.
struct DetectorSettings {
  double min_score = 0;
  int size = 0;
  int short_side = 0;  ///< The model's limit, which holds only at the model's own size.
  std::optional<int> max_detections;
  Precision precision = Precision::kF32;
  Tiles tiles = Tiles::kOff;
};

/// The size to which an image is scaled for the network: `size` on its long side, but a panorama
/// keeps at least half of that on its short side, so that its fruit stay large enough to find.
/// A `short_side` other than 0 is torchvision's rule instead: the largest size within both.
cv::Size network_size(cv::Size image_size, int size, int short_side = 0);

/// Image in, fruit out. Any number of threads may call it at once.
class Detector {
 public:
  Detector(const Model& model, const DetectorOptions& options);

  /// `image` is 8-bit RGB of any size. The fruit come by falling score.
  std::vector<Fruit> detect(const cv::Mat& image, Capture capture = Capture::kPhoto) const;

  const DetectorSettings& settings() const { return settings_; }
  const Grader& grader() const { return grader_; }

 private:
  std::unique_ptr<Segmenter> borrow_segmenter() const;
  std::vector<Fruit> find_fruit(const cv::Mat& image, Tiles tiles, Segmenter& segmenter) const;

  DetectorSettings settings_;
  Tiles frame_tiles_;
  double sure_score_;  ///< The model's own cut, which decides on closer looks whatever the user's.
  bool is_mask_rcnn_;  ///< Within a class, it keeps what torchvision keeps.
  Grader grader_;
  std::unique_ptr<const Segmenter> pattern_;  ///< Cloned, and never run.
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Segmenter>> idle_;
};

}  // namespace lyco

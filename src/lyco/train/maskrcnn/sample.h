#pragma once

#include "lyco/net/maskrcnn/pyramid.h"
#include "lyco/train/data/dataset.h"

// Which anchors and regions of an image Mask R-CNN learns from.

namespace lyco {

inline constexpr int kBackground = -1;

/// The most that one image gives of each. The defaults are torchvision's.
struct SampleSizes {
  int anchors = 256;  ///< At most half of them on fruit.
  int proposals = 2000;
  int regions = 512;  ///< At most a quarter of them on fruit.
  int masks = 128;
};

struct RcnnSample {
  struct Anchor {
    int number = 0;
    int target = kBackground;
  };
  struct Region {
    Box box;
    int target = kBackground;
    bool with_mask = false;
  };

  std::vector<Anchor> anchors;
  std::vector<Region> regions;
};

// What lies mostly on a crowd is never background.

/// An anchor shows a fruit from IoU 0.7, or if no anchor fits that fruit better, and background
/// under 0.3.
std::vector<RcnnSample::Anchor> sample_anchors(const Pyramid& pyramid,
                                               const std::vector<Target>& targets,
                                               const SampleSizes& sizes, Random& random);

/// A region, which is a proposal or a fruit's own box, shows a fruit from IoU 0.5.
std::vector<RcnnSample::Region> sample_regions(std::vector<Box> proposals,
                                               const std::vector<Target>& targets,
                                               const SampleSizes& sizes, Random& random);

/// The target's coverage from 0 to 1 on a grid over `region`, as RoIAlign sees it. The target's
/// coverage has the image's own pixels.
cv::Mat mask_target(const Target& target, const Box& region, int cells, cv::Size image_size);

}  // namespace lyco

#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/labels/labels.h"

namespace lyco {

/// A labelled object of an image that has been scaled for the network.
struct Target {
  cv::Mat coverage;  ///< 0 to 255: the object's share of each pixel of a grid over `box`.
  Box box;
  int class_index = 0;
  bool outlined = false;  ///< Otherwise `coverage` is the ellipse in a labelled box.
  bool crowd = false;
};

struct Example {
  cv::Mat image;
  std::vector<Target> targets;
};

/// The training images at the network's scale. Every image is read once at the start, so that a bad
/// one stops the run at once; as many as fit a fixed budget stay in memory.
class Dataset {
 public:
  /// `sets` share one list of classes, and outlive the dataset.
  Dataset(const std::vector<Labels>& sets, int network_long_side);

  std::size_t size() const { return entries_.size(); }
  Example example(std::size_t index) const;

 private:
  struct Entry {
    const Labels* labels;
    const LabelledImage* image;
    cv::Size scaled;
    Example example;  ///< Without pixels past the budget.
  };

  static cv::Mat load(const Entry& entry);

  std::vector<Entry> entries_;
};

}  // namespace lyco

#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "lyco/core/random.h"
#include "lyco/io/labels/labels.h"
#include "lyco/net/model.h"

namespace lyco {

/// A labelled object of an image that has been scaled for the network.
struct Target {
  cv::Mat coverage;  ///< 0 to 255: the object's share of each pixel of a grid over `box`.
  Box box;
  int class_index = 0;
  bool outlined = false;  ///< Otherwise `coverage` is the ellipse in a labelled box.
  bool crowd = false;
  bool class_shows = true;  ///< Not if it is ungraded, or its colour has been taken away.

  /// In a crop, the box lies on whole pixels, and the coverage has those pixels.
  cv::Rect pixels() const { return {cv::Point(cvRound(box.x), cvRound(box.y)), coverage.size()}; }
};

/// A part of an example in which fruit shorter than `size` may have been left unlabelled.
struct Doubt {
  Box area;
  double size = 0;
};

/// What the network is shown, and what it should find there.
struct Example {
  cv::Mat image;
  std::vector<Target> targets;
  std::vector<Doubt> doubts;
};

/// A training image, from which examples are cut.
struct Photo {
  cv::Size size;  ///< At the network's scale, as the targets are.
  std::vector<Target> targets;
  /// People leave far fruit unlabelled. Few of the labelled ones in its set are shorter than this.
  double least_labelled = 0;
  cv::Mat pixels;  ///< Of `size`, or fewer if the file has fewer.
  cv::Mat halved;  ///< The same at half the resolution, to shrink without aliasing.
};

/// The training images. Every image is read once at the start, so that a bad one stops the run at
/// once; as many as fit a fixed budget stay in memory.
class Dataset {
 public:
  /// `sets` outlive the dataset. They share one list of classes, of which those past the model's
  /// say nothing of ripeness. `shares` may say how often each set is drawn from.
  Dataset(const std::vector<Labels>& sets, const Model& model, std::span<const double> shares = {});

  std::size_t size() const { return entries_.size(); }
  Photo at(std::size_t index) const;
  /// An image at random. Crowded ones come more often: their fruit are the hard ones.
  Photo draw(Random& random) const;
  /// Whether the model's classes are the stages of ripeness, which a fruit's colour tells.
  bool has_stages() const { return has_stages_; }

 private:
  struct Entry {
    const Labels* labels;
    const LabelledImage* image;
    Photo photo;  ///< Without pixels past the budget.

    cv::Size stored_size() const;
    void load_into(Photo& loaded) const;
  };

  std::vector<Entry> entries_;
  std::vector<double> summed_odds_;  ///< Of the entries up to and including each.
  bool has_stages_;
};

}  // namespace lyco

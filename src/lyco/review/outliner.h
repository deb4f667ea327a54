#pragma once

#include <optional>
#include <vector>

#include "lyco/detect/detector.h"

namespace lyco::review {

/// Outlines the fruit that a user points at. The user says that a fruit is there, so the model's
/// faintest finds will do, and it is shown the place enlarged. Any number of threads may call it.
class Outliner {
 public:
  explicit Outliner(const Model& model);

  /// All that the model sees in the whole picture, down to a very low score.
  std::vector<Detection> faint_fruit(const cv::Mat& image) const;

  /// The fruit around `click`, other than those that are `taken`. `faint` are the picture's, and
  /// `usual_size` is the long side of its fruit.
  std::optional<Detection> at(const cv::Mat& image, cv::Point2d click, std::vector<Detection> faint,
                              const std::vector<Box>& taken, double usual_size) const;
  /// The fruit that fills `box`.
  std::optional<Detection> in(const cv::Mat& image, const Box& box) const;

  const std::vector<FruitClass>& classes() const { return classes_; }

 private:
  /// The whole fruit in squares with these `sides` around `centre`, every other one mirrored.
  std::vector<Detection> look_around(const cv::Mat& image, cv::Point2d centre,
                                     const std::vector<double>& sides) const;

  std::vector<FruitClass> classes_;
  Detector whole_;
  Detector close_;
};

inline Box box_of(const Detection& fruit) { return Box::of(fruit.mask.bounds()); }

/// Whether `box` shows one of the fruit that are `taken` again.
bool is_taken(const Box& box, const std::vector<Box>& taken);

}  // namespace lyco::review

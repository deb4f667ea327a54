#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/error.h"
#include "lyco/io/labels/labels.h"

// What every label reader does with a shape, so that all formats treat flaws alike.

namespace lyco {

/// Collects what is wrong at one place in a label file.
class Remarks {
 public:
  /// Runs `read(remarks)`. Its warnings, and the Error that it may throw, are added to `findings`
  /// under the name that `place()` gives, and reading goes on.
  template <typename Place, typename Read>
  static void collect(std::vector<Finding>& findings, const Place& place, const Read& read) {
    Remarks remarks;
    try {
      read(remarks);
    } catch (const Error& error) {
      remarks.findings_.push_back({.fault = true, .message = error.what()});
    }
    for (const Finding& finding : remarks.findings_) {
      findings.push_back({finding.fault, place() + ": " + finding.message});
    }
  }

  void warn(std::string message) { findings_.push_back({.message = std::move(message)}); }

 private:
  std::vector<Finding> findings_;
};

/// Refuses a coordinate past the limit.
cv::Point2d checked_point(double x, double y);

/// The points of x1, y1, x2, y2 and so on.
Polygon paired_coordinates(const std::vector<double>& numbers);
/// Whole numbers. One that no mask can have stays out of range.
std::vector<std::int64_t> run_lengths(const std::vector<double>& numbers);

/// Clockwise, as the image is seen.
Polygon turned(Polygon polygon, cv::Point2d centre, double degrees);
/// The upright box around `box` after it is turned about its centre.
Box turned_box(const Box& box, double degrees);

/// An empty mask is an Error.
Instance masked_instance(Mask mask);

/// The instance that the usable parts outline; a warning for each of the others.
std::optional<Instance> outlined_instance(std::vector<Polygon> parts, cv::Size image_size,
                                          Remarks& remarks);

/// Nothing, with a warning, for a box without area. One outside the image is an Error.
std::optional<Instance> boxed_instance(const Box& box, cv::Size image_size, Remarks& remarks);

/// Adds shapes to an image. Those of one class and one group become one object.
class ShapeGroups {
 public:
  explicit ShapeGroups(LabelledImage& image) : image_(&image) {}

  /// `group` is empty for a shape that is in none.
  void add(Instance shape, const std::string& group);

 private:
  LabelledImage* image_;
  std::map<std::pair<int, std::string>, std::size_t> objects_;
};

/// A file name from a label file or a table, with `/` for `\` and without `./`.
std::string portable_name(std::string name);

}  // namespace lyco

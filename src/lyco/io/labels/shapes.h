#pragma once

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

/// The instance that the usable parts outline; a warning for each of the others.
std::optional<Instance> outlined_instance(std::vector<Polygon> parts, cv::Size image_size,
                                          Remarks& remarks);

/// Nothing, with a warning, for a box without area. One outside the image is an Error.
std::optional<Instance> boxed_instance(const Box& box, cv::Size image_size, Remarks& remarks);

/// A file name from a label file or a table, with `/` for `\` and without `./`.
std::string portable_name(std::string name);

}  // namespace lyco

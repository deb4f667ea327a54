#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>

namespace lyco {

struct Interval {
  double low = 0;
  double high = 0;
};

/// Resamples images with replacement, a thousand times and the same way in every run.
class Bootstrap {
 public:
  /// `counts` has a row of 32-bit integers for each image.
  explicit Bootstrap(const cv::Mat& counts);

  /// The middle 95% of a figure that is worked out from the columns' sums. Unknown for a single
  /// image, and where the figure never is known.
  std::optional<Interval> interval(
      const std::function<std::optional<double>(const int* sums)>& figure) const;

 private:
  cv::Mat sums_;  ///< A row for each resampling.
};

}  // namespace lyco

#pragma once

#include <algorithm>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/box.h"

namespace lyco {

/// The pixels [begin, end) of an image, numbered down the columns as in COCO's run-length code.
struct Run {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const Run&) const = default;
};

/// A set of an image's pixels, held as runs: its cost follows the fruit's width, not the image's
/// area.
class Mask {
 public:
  Mask() = default;
  /// `runs` lie within the image; they may be empty, overlap and come in any order.
  Mask(cv::Size image_size, std::vector<Run> runs);

  /// The non-zero pixels of the 8-bit `patch` laid at `origin`, cut to the image.
  static Mask from_patch(cv::Size image_size, const cv::Mat& patch, cv::Point origin = {});

  cv::Size image_size() const { return image_size_; }
  /// Ascending, and neither empty nor touching.
  const std::vector<Run>& runs() const { return runs_; }
  cv::Rect bounds() const { return bounds_; }
  std::int64_t area() const { return area_; }
  bool empty() const { return runs_.empty(); }

  /// The part of the image inside `bounds()`: 255 on the mask and 0 elsewhere.
  cv::Mat patch() const;
  /// The same, transposed. That is quicker, since a run is then a stretch of memory.
  cv::Mat transposed_patch() const;

  /// Calls `visit(x, top, bottom)` for each stretch of rows [top, bottom) of a column x.
  template <typename Visit>
  void for_each_stretch(const Visit& visit) const {
    const auto height = static_cast<std::uint32_t>(image_size_.height);
    std::uint32_t x = 0;
    for (const Run& run : runs_) {
      // Most runs lie in the same column as the last or in the next, which spares a division.
      if (run.begin >= (x + 2) * height) x = run.begin / height;
      if (run.begin >= (x + 1) * height) ++x;
      for (;; ++x) {
        const std::uint32_t column = x * height;
        visit(static_cast<int>(x), static_cast<int>(std::max(run.begin, column) - column),
              static_cast<int>(std::min(run.end - column, height)));
        if (run.end <= column + height) break;
      }
    }
  }

  bool operator==(const Mask&) const = default;

 private:
  cv::Size image_size_;
  std::vector<Run> runs_;
  cv::Rect bounds_;
  std::int64_t area_ = 0;
};

/// The run over rows [top, bottom) of column `x`.
inline Run column_run(cv::Size image_size, int x, int top, int bottom) {
  const int column = x * image_size.height;
  return {static_cast<std::uint32_t>(column + top), static_cast<std::uint32_t>(column + bottom)};
}

/// Both take masks of one image.
std::int64_t intersection_area(const Mask& a, const Mask& b);
Mask unite(const Mask& a, const Mask& b);

}  // namespace lyco

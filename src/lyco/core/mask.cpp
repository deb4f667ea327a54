#include "lyco/core/mask.h"

#include <opencv2/core.hpp>
#include <utility>

namespace lyco {
namespace {

void sort_and_join(std::vector<Run>& runs) {
  if (!std::ranges::is_sorted(runs, {}, &Run::begin)) std::ranges::sort(runs, {}, &Run::begin);
  std::size_t kept = 0;
  for (const Run run : runs) {
    if (run.begin >= run.end) continue;
    if (kept > 0 && run.begin <= runs[kept - 1].end) {
      runs[kept - 1].end = std::max(runs[kept - 1].end, run.end);
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
}

}  // namespace

Mask::Mask(cv::Size image_size, std::vector<Run> runs)
    : image_size_(image_size), runs_(std::move(runs)) {
  sort_and_join(runs_);
  if (runs_.empty()) return;
  int first_row = image_size.height;
  int end_row = 0;
  int end_column = 0;
  std::int64_t area = 0;
  for_each_stretch([&](int x, int top, int bottom) {
    first_row = std::min(first_row, top);
    end_row = std::max(end_row, bottom);
    end_column = x + 1;
    area += bottom - top;
  });
  const int first_column = static_cast<int>(runs_.front().begin) / image_size.height;
  bounds_ = {cv::Point(first_column, first_row), cv::Point(end_column, end_row)};
  area_ = area;
}

Mask Mask::from_patch(cv::Size image_size, const cv::Mat& patch, cv::Point origin) {
  const cv::Rect inside = cv::Rect(origin, patch.size()) & cv::Rect({}, image_size);
  std::vector<Run> runs;
  for (int x = inside.x; x < inside.br().x; ++x) {
    int top = inside.y;
    for (int y = inside.y; y <= inside.br().y; ++y) {
      if (y < inside.br().y && patch.at<std::uint8_t>(y - origin.y, x - origin.x) != 0) continue;
      if (y > top) runs.push_back(column_run(image_size, x, top, y));
      top = y + 1;
    }
  }
  return {image_size, std::move(runs)};
}

cv::Mat Mask::patch() const { return empty() ? cv::Mat() : transposed_patch().t(); }

cv::Mat Mask::transposed_patch() const {
  cv::Mat transposed = cv::Mat::zeros(bounds_.width, bounds_.height, CV_8U);
  for_each_stretch([&](int x, int top, int bottom) {
    std::fill_n(transposed.ptr(x - bounds_.x, top - bounds_.y), bottom - top, 255);
  });
  return transposed;
}

std::int64_t intersection_area(const Mask& a, const Mask& b) {
  if ((a.bounds() & b.bounds()).empty()) return 0;
  std::int64_t shared = 0;
  const std::uint32_t start = std::max(a.runs().front().begin, b.runs().front().begin);
  auto left = std::ranges::upper_bound(a.runs(), start, {}, &Run::end);
  auto right = std::ranges::upper_bound(b.runs(), start, {}, &Run::end);
  while (left != a.runs().end() && right != b.runs().end()) {
    const std::int64_t begin = std::max(left->begin, right->begin);
    const std::int64_t end = std::min(left->end, right->end);
    shared += std::max<std::int64_t>(end - begin, 0);
    // A run is done once the other mask's next starts after it. Mostly both are, column by column.
    const bool left_done =
        right + 1 == b.runs().end() ? left->end <= right->end : left->end <= right[1].begin;
    const bool right_done =
        left + 1 == a.runs().end() ? right->end <= left->end : right->end <= left[1].begin;
    if (left_done && right_done) {
      ++left;
      ++right;
    } else {
      ++(left_done ? left : right);
    }
  }
  return shared;
}

Mask unite(const Mask& a, const Mask& b) {
  std::vector<Run> runs = a.runs();
  runs.insert(runs.end(), b.runs().begin(), b.runs().end());
  return {a.image_size(), std::move(runs)};
}

}  // namespace lyco

#include "lyco/core/mask.h"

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
  cv::Point low(image_size.width, image_size.height);
  cv::Point high;
  for_each_stretch([&](int x, int top, int bottom) {
    low = {std::min(low.x, x), std::min(low.y, top)};
    high = {x + 1, std::max(high.y, bottom)};
    area_ += bottom - top;
  });
  bounds_ = {low, high};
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

cv::Mat Mask::patch() const {
  cv::Mat patch = cv::Mat::zeros(bounds_.size(), CV_8U);
  for_each_stretch([&](int x, int top, int bottom) {
    for (int y = top; y < bottom; ++y) patch.at<std::uint8_t>(y - bounds_.y, x - bounds_.x) = 255;
  });
  return patch;
}

std::int64_t intersection_area(const Mask& a, const Mask& b) {
  if ((a.bounds() & b.bounds()).empty()) return 0;
  std::int64_t shared = 0;
  auto left = a.runs().begin();
  auto right = b.runs().begin();
  while (left != a.runs().end() && right != b.runs().end()) {
    const std::int64_t begin = std::max(left->begin, right->begin);
    const std::int64_t end = std::min(left->end, right->end);
    shared += std::max<std::int64_t>(end - begin, 0);
    ++(left->end < right->end ? left : right);
  }
  return shared;
}

Mask unite(const Mask& a, const Mask& b) {
  std::vector<Run> runs = a.runs();
  runs.insert(runs.end(), b.runs().begin(), b.runs().end());
  return {a.image_size(), std::move(runs)};
}

}  // namespace lyco

#include "lyco/eval/bootstrap.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "lyco/core/random.h"

namespace lyco {
namespace {

constexpr int kResamplings = 1000;

}  // namespace

Bootstrap::Bootstrap(const cv::Mat& counts) {
  if (counts.rows < 2) return;
  sums_ = cv::Mat::zeros(kResamplings, counts.cols, CV_32S);
  tbb::parallel_for(0, kResamplings, [&](int round) {
    Random random{static_cast<std::uint64_t>(round)};
    std::vector<int> sums(counts.cols);
    const int images = counts.rows;
    for (int draw = 0; draw < images; ++draw) {
      const int* drawn = counts.ptr<int>(random.index(images));
      for (int& sum : sums) sum += *drawn++;
    }
    std::ranges::copy(sums, sums_.ptr<int>(round));
  });
}

std::optional<Interval> Bootstrap::interval(
    const std::function<std::optional<double>(const int*)>& figure) const {
  std::vector<double> values;
  for (int round = 0; round < sums_.rows; ++round) {
    if (const std::optional<double> value = figure(sums_.ptr<int>(round))) values.push_back(*value);
  }
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const std::size_t tail = values.size() / 40;
  return Interval{values[tail], values[values.size() - 1 - tail]};
}

}  // namespace lyco

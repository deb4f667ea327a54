#include "lyco/train/history.h"

namespace lyco {

void History::add(const LossValues& values) {
  // Each point of the curve covers a fiftieth of the steps before it, so any run has few of them.
  if (losses.empty() || 50 * losses.back().steps >= step) losses.emplace_back();
  Losses& point = losses.back();
  point.step = ++step;
  ++point.steps;
  for (std::size_t i = 0; i < values.size(); ++i) {
    point.mean.at(i) += (values.at(i) - point.mean.at(i)) / point.steps;
  }
}

}  // namespace lyco

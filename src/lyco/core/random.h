#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <opencv2/core.hpp>
#include <random>
#include <utility>
#include <vector>

namespace lyco {

/// Random numbers that are the same with every standard library. Work that may run in any order
/// takes its own stream, named by a list of keys such as {seed, step, shard}.
class Random {
 public:
  Random(std::initializer_list<std::uint64_t> keys) {
    std::array<std::uint32_t, 2> state{};
    std::seed_seq(keys).generate(state.begin(), state.end());
    generator_ = cv::RNG(std::uint64_t{state[0]} << 32U | state[1]);
  }

  double uniform(double low, double high) { return generator_.uniform(low, high); }
  double log_uniform(double low, double high) {
    return std::exp(uniform(std::log(low), std::log(high)));
  }
  double normal(double deviation) { return generator_.gaussian(deviation); }
  bool chance(double probability) { return uniform(0, 1) < probability; }
  /// In [0, count).
  int index(std::size_t count) { return generator_.uniform(0, static_cast<int>(count)); }

  template <typename T>
  const T& pick(const std::vector<T>& items) {
    return items[index(items.size())];
  }
  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[index(i)]);
  }

 private:
  cv::RNG generator_;
};

}  // namespace lyco

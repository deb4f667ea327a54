#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

namespace lyco {

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;  ///< The last axis varies fastest.

  static Tensor filled(std::vector<std::int64_t> shape, float value) {
    const auto count =
        std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
    return {std::move(shape), std::vector(count, value)};
  }

  bool operator==(const Tensor&) const = default;
};

using Tensors = std::map<std::string, Tensor>;

}  // namespace lyco

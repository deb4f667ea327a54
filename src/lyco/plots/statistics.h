#pragma once

#include <optional>
#include <vector>

namespace lyco {

/// Unknown for no values.
std::optional<double> mean_of(const std::vector<double>& values);

/// Spearman's, with equal values sharing their mean rank. Unknown for fewer than three pairs, and
/// where one side does not vary.
std::optional<double> rank_correlation(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace lyco

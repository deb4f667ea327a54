#pragma once

#include <optional>
#include <vector>

#include "lyco/core/counted.h"

namespace lyco {

/// A fruit's plot and weight follow from its position and diameter as fruit.csv gives them.
inline constexpr int kMillimetreDecimals = 1;
/// A plot has a weight only if this share of its fruit was measured.
inline constexpr double kLeastSizedShare = 0.5;

/// At 1 g/cm3.
double sphere_weight_g(double diameter_mm);

/// Of the fruit of one plot, in their order. A doubtful diameter is drawn towards that of the
/// others, the more the larger its error is.
std::vector<std::optional<double>> likeliest_diameters(
    const std::vector<const CountedFruit*>& fruit);

/// The same fruit's weights. One without a diameter gets the median weight of its class, or else of
/// the plot; but none if too few have a diameter.
std::vector<std::optional<double>> weights_g(const std::vector<const CountedFruit*>& fruit,
                                             const std::vector<std::optional<double>>& diameters);

}  // namespace lyco

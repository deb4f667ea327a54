#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/trial/layout.h"

namespace lyco {

/// The shares of a plot's length that were in view, to three decimals.
struct PlotCoverage {
  double whole = 0;  ///< Averaged over the cameras that face it, on every side.
  std::map<std::string, double> by_side;
  /// The camera that saw least, as "camera 0930 on side A". Empty if none faces the plot.
  std::string worst_camera;
  double worst = 0;
};

/// The stretches of each row that each camera had in view.
class Coverage {
 public:
  explicit Coverage(const std::vector<SurveyedFrame>& frames);

  PlotCoverage of(const Plot& plot) const;
  /// A plot for each row, from the first to the last place that was in view.
  std::vector<Plot> whole_rows() const;

 private:
  struct Stretch {
    double start_mm;
    double end_mm;
  };
  using Stretches = std::vector<Stretch>;  ///< Apart, and in order.
  using ByCamera = std::map<std::string, Stretches>;

  static double length_within(const Stretches& stretches, const PlotPart& part);

  std::map<std::string, std::map<std::string, ByCamera>> rows_;  ///< By row, then side.
};

}  // namespace lyco

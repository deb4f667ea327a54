#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lyco/trial/harvest/flows.h"

namespace lyco {

/// Harvested kilograms beside what the surveys say of them.
struct Estimate {
  double harvested_kg = 0;
  double surveyed_kg = 0;  ///< With the factor that the surveys were made with.
  /// With a factor fitted on all the other plots; unknown if they give none.
  std::optional<double> held_out_kg;
};

/// How estimates differ from the harvest. All but the last are shares of the mean harvest.
struct Agreement {
  double bias = 0;
  double error = 0;  ///< The mean absolute one.
  double rms_error = 0;
  std::optional<double> rank_correlation;
};

struct Calibration {
  struct OfPlot {
    std::string name;
    int flows = 0;
    Estimate mean;  ///< Not the sum, which would rank plots by how often they were compared.
  };

  /// All that was harvested, over all that the surveys saw go.
  double factor = 1;
  /// Its standard error, by the jackknife over plots; unknown for fewer than three.
  std::optional<double> factor_error;
  /// The factor if no more had ripened than must have; unknown if that explains too little.
  std::optional<double> largest_factor;
  std::vector<Estimate> of_flow;
  std::vector<OfPlot> of_plot;
};

/// Refuses flows in which what went is out of all proportion to the harvest.
Calibration calibrate(const std::vector<Flow>& flows);

/// Of the surveyed or the held-out kilograms; unknown if one of them is.
std::optional<Agreement> agreement_of(const std::vector<Estimate>& estimates, bool held_out);

}  // namespace lyco

#pragma once

#include <array>

#include "lyco/formats/data_table.h"
#include "lyco/plots/calibration.h"
#include "lyco/report/table.h"

namespace lyco {

/// How well one kind of estimate agrees with the harvest.
struct HarvestScore {
  const char* of;
  const char* estimate;
  std::size_t count;
  std::optional<Agreement> agreement;

  /// Bias, error and RMS error in percent, and the rank correlation.
  std::array<std::optional<double>, 4> figures() const {
    if (!agreement) return {};
    return {100 * agreement->bias, 100 * agreement->error, 100 * agreement->rms_error,
            agreement->rank_correlation};
  }
};

/// Of plots and then of comparisons, each as surveyed and then held out.
std::vector<HarvestScore> scores_of(const Calibration& calibration);

Table printed_scores(const std::vector<HarvestScore>& scores);
DataTable score_table(const std::vector<HarvestScore>& scores);
DataTable flow_table(const std::vector<Flow>& flows, const Calibration& calibration);

}  // namespace lyco

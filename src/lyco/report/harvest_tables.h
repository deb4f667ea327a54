#pragma once

#include <array>

#include "lyco/core/table.h"
#include "lyco/report/text_table.h"
#include "lyco/trial/harvest/calibration.h"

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

struct HarvestSummary {
  TextTable scores;
  std::string advice;  ///< Gives the calibration factor.
  /// Whether a survey was left out, or a plot of the sheet has nothing that could be compared.
  bool partly_done = false;
};

/// Of plots and then of comparisons, each as surveyed and then held out.
std::vector<HarvestScore> scores_of(const Calibration& calibration);

TextTable printed_scores(const std::vector<HarvestScore>& scores);
Table score_table(const std::vector<HarvestScore>& scores);
Table flow_table(const std::vector<Flow>& flows, const Calibration& calibration);

}  // namespace lyco

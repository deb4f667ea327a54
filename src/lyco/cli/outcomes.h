#pragma once

#include "lyco/cli/program.h"

// Each prints how a run went, for its own command and for `merge`.

namespace lyco {

struct SurveyResult;
struct Totals;

/// Names the report, and suggests a review if the model seems out of its depth.
void print_next_steps(const Totals& totals, const fs::path& out);

Exit print_outcome(const Totals& totals, const fs::path& out);
Exit print_outcome(const SurveyResult& result, const fs::path& out);

}  // namespace lyco

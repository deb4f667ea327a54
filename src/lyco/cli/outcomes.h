#pragma once

#include "lyco/cli/program.h"

// Each prints how a run went, for its own command and for `merge`.

namespace lyco {

struct Surveyed;
struct Totals;

Exit print_outcome(const Totals& totals, const fs::path& out);
Exit print_outcome(const Surveyed& surveyed, const fs::path& out);

}  // namespace lyco

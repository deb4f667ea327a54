#pragma once

#include "lyco/review/run_folder.h"

// What the page is told. Only `run_view` grows with the run, and it is asked for once.

namespace lyco::review {

/// What a user may call a fruit: a class, or where colour decides, unripe or ripe.
struct Grade {
  std::string name;
  std::optional<int> class_index;
  bool ripe = false;
};

std::vector<Grade> grades_of(const Results& results);

/// The pictures or plots with the model's counts, and the grades.
Json run_view(const Results& results);
/// The counts that differ from those, what is checked, and the bias.
Json progress_view(const Corrections& corrections);

Json picture_view(const RunFolder& run, const Corrections& corrections, int picture);
/// The added fruit, and so many of the others, the most doubtful first.
Json plot_view(const Corrections& corrections, int plot, int first, int count);
/// With all its views.
Json fruit_view(const Corrections& corrections, int id);

/// An SVG path.
std::string outline_of(const Mask& mask);

}  // namespace lyco::review

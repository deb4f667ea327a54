#pragma once

#include <string>

#include "lyco/eval/scores.h"

namespace lyco {

/// The HTML report: curves, counted against labelled, the tables, and the worst images if they can
/// be found.
std::string evaluation_page(const Scores& scores, const Labels& truth, const Labels& found);

}  // namespace lyco

#pragma once

#include <string>
#include <vector>

#include "lyco/eval/scores.h"
#include "lyco/report/text_table.h"

namespace lyco {

/// For people. Classes that occur on neither side are left out.
std::vector<TextTable> score_tables(const Scores& scores);

/// For programs: all scores but those of single images.
std::string score_json(const Scores& scores);

/// A line for each image, at IoU 0.5.
Table image_score_table(const Scores& scores, const Labels& truth);

/// The indices of the classes that are labelled or predicted at least once.
std::vector<std::size_t> classes_in_use(const Scores& scores);

}  // namespace lyco

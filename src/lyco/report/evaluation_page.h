#pragma once

#include <string>

#include "lyco/eval/scores.h"
#include "lyco/report/page.h"

namespace lyco {

/// The HTML report: curves, counted against labelled, the tables, and the worst images if they can
/// be found.
std::string evaluation_page(const Scores& scores, const Labels& truth, const Labels& found);

/// The image with its found, missed and false fruit. `found` is sorted by falling score.
Page::Picture draw_errors(const cv::Mat& pixels, const LabelledImage& truth,
                          const LabelledImage& found, double min_score);
/// What the colours in such a picture mean.
std::vector<Page::Key> error_keys();

}  // namespace lyco

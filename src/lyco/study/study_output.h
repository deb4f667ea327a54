#pragma once

#include <array>
#include <string>
#include <vector>

#include "lyco/report/table.h"
#include "lyco/study/study.h"

namespace lyco {

class OutputFolder;

std::vector<std::string> study_file_names();
/// Stages the CSV tables and the page.
void write_study(const Study& study, const OutputFolder& folder);

/// Each method over all cameras at IoU 0.5, with its time.
Table study_summary(const Study& study);

/// The image with its instances outlined: as one class, and as unripe and ripe.
std::array<std::string, 2> draw_example(const cv::Mat& pixels, const LabelledImage& image);

/// The paper's tables and figures.
std::string study_page(const Study& study);

}  // namespace lyco

#pragma once

#include <array>
#include <string>
#include <vector>

#include "lyco/report/text_table.h"
#include "lyco/study/study.h"

namespace lyco {

class OutputFolder;

std::vector<std::string> study_file_names();
/// Stages the CSV tables and the page.
void write_study(const Study& study, const OutputFolder& folder);

/// Each method over all cameras at IoU 0.5, with its time.
TextTable study_summary(const Study& study);

/// The paper's tables and figures.
std::string study_page(const Study& study);

}  // namespace lyco

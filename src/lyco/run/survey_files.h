#pragma once

#include <string>
#include <vector>

#include "lyco/io/output_folder.h"
#include "lyco/pipeline/survey.h"

namespace lyco {

/// The files and folders that a survey may write, for the OutputFolder.
std::vector<std::string> survey_file_names();

/// Writes each as CSV, and all into the workbook. The last is that of the fruit.
void write_sheets(std::vector<Table> sheets, const fs::path& folder);

/// Stages the tables, the workbook and the report with its pictures. `source` tells the report's
/// reader where the frames and the fruit came from.
void write_survey_files(const SurveyResult& result, const SurveyOptions& options,
                        const std::string& source, const OutputFolder& folder);

}  // namespace lyco

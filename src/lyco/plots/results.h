#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/formats/output_folder.h"
#include "lyco/plots/counted.h"
#include "lyco/plots/layout.h"
#include "lyco/plots/options.h"
#include "lyco/report/table.h"

namespace lyco {

/// Hands the images of `frames`, which ascend, to `take`: in any order and from any thread. One
/// that cannot be read is left out.
using FrameReader = std::function<void(const std::vector<int>& frames,
                                       const std::function<void(int frame, const cv::Mat&)>& take)>;

/// What the report says of the run itself.
struct RunNotes {
  std::string subtitle;  ///< The source, the model and so on, in a sentence or two.
  std::vector<std::string> warnings;
  std::vector<std::pair<std::string, std::string>> failures;  ///< A frame's name, and the cause.
};

struct PlotSummary {
  Table table;  ///< For the terminal: the first plots, and the total.
  int plots = 0;
  int without_count = 0;  ///< Any of these makes the exit status 3.
};

/// The files and folders that `write_plot_results` writes, for the OutputFolder.
std::vector<std::string> plot_result_names();

/// Sums the fruit per plot, and stages the tables, the workbook and the report with its pictures.
/// Warns of what makes the sums doubtful.
PlotSummary write_plot_results(const CountedRows& counted, const Layout& layout,
                               const PlotOptions& options, const RunNotes& notes,
                               const FrameReader& read_frames, const OutputFolder& folder,
                               Progress& progress);

}  // namespace lyco

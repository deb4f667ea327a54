#include "lyco/plots/results.h"

#include <fmt/format.h>

#include <algorithm>

#include "lyco/core/text.h"
#include "lyco/formats/workbook.h"
#include "lyco/plots/names.h"
#include "lyco/plots/survey_page.h"
#include "lyco/plots/tables.h"

namespace lyco {
namespace {

constexpr const char* kFruitName = "fruit.csv";
constexpr const char* kFacesName = "faces.csv";
constexpr const char* kWorkbookName = "plots.xlsx";
/// With more, the workbook would be slow to open, so fruit.csv alone holds them.
constexpr std::size_t kMostFruitInWorkbook = 100'000;
constexpr std::size_t kMostPlotsPrinted = 20;

std::vector<std::string> doubts_about(const CountedRows& counted, const PlotSums& sums,
                                      const PlotOptions& options) {
  std::size_t most_faces = 0;
  for (const PlotSum& sum : sums.plots) most_faces = std::max(most_faces, sum.by_side.size());
  std::set<std::string> uncounted;
  std::set<std::string> fewer_faces;
  std::set<std::string> partly_graded;
  for (const PlotSum& sum : sums.plots) {
    const PlotFigures& whole = sum.whole;
    if (!whole.count) uncounted.insert(sum.plot.name);
    if (whole.count && sum.by_side.size() < most_faces) fewer_faces.insert(sum.plot.name);
    if (whole.ripe && *whole.ripe + whole.unripe.value_or(0) < whole.count)
      partly_graded.insert(sum.plot.name);
  }
  std::vector<std::string> doubts;
  const auto add = [&](const std::set<std::string>& plots, const std::string& what) {
    if (plots.empty()) return;
    doubts.push_back(
        fmt::format("{} {}: {}.", what, lyco::counted(plots.size(), "plot"), list_some(plots)));
  };
  add(uncounted,
      fmt::format("Coverage is under {}, so there is no count, for", options.min_coverage));
  add(fewer_faces, "Fewer faces of the row were surveyed than elsewhere for");
  add(partly_graded, "Some fruit are of unknown ripeness, and neither ripe nor unripe, in");
  const auto outside = std::ranges::count_if(sums.plot_of, std::logical_not());
  if (2 * outside > std::ssize(counted.fruit)) {
    doubts.push_back(fmt::format(
        "{} of the {} fruit are in no plot. Check that the layout is in millimetres, and measured "
        "from the same end of the row as the positions.",
        outside, counted.fruit.size()));
  }
  return doubts;
}

void write_tables(const CountedRows& counted, const PlotSums& sums, const PlotOptions& options,
                  const OutputFolder& folder) {
  std::vector<DataTable> sheets{plot_table(counted, sums, options)};
  write_csv(folder.staged(kPlotsName), sheets.back());
  if (std::ranges::any_of(counted.frames, [](auto& frame) { return !frame.side.empty(); })) {
    write_csv(folder.staged(kFacesName), sheets.emplace_back(face_table(counted, sums)));
  }
  const DataTable fruit = fruit_table(counted, sums);
  write_csv(folder.staged(kFruitName), fruit);
  if (fruit.size <= kMostFruitInWorkbook) sheets.push_back(fruit);
  write_workbook(folder.staged(kWorkbookName), sheets);
}

PlotSummary summary_of(const PlotSums& sums) {
  PlotSummary summary{
      .table = {"Plots", {"plot", "row", "coverage", "count", "ripe", "unripe", "kg", "ripe kg"}},
      .plots = static_cast<int>(sums.plots.size())};
  auto& lines = summary.table.rows;
  const auto add_line = [&](const std::string& name, const std::string& row,
                            const std::string& coverage, const PlotFigures& figures) {
    lines.push_back({name, row, coverage, format_figure(figures.count, 0),
                     format_figure(figures.ripe, 0), format_figure(figures.unripe, 0),
                     format_figure(figures.weight_kg, 2),
                     format_figure(figures.ripe_weight_kg, 2)});
  };
  for (const PlotSum& sum : sums.plots) {
    if (!sum.whole.count) ++summary.without_count;
    if (lines.size() == kMostPlotsPrinted) continue;
    add_line(sum.plot.name, rows_of(sum.plot), format_figure(sum.coverage.whole, 2), sum.whole);
  }
  if (sums.plots.size() > lines.size()) {
    lines.push_back({fmt::format("({} more)", sums.plots.size() - lines.size())});
  }
  if (sums.plots.size() > 1) add_line("total", "", "", total_of(sums));
  return summary;
}

}  // namespace

std::vector<std::string> plot_result_names() {
  return {kFruitName, kPlotsName, kFacesName, kWorkbookName, kReportName, kPicturesName};
}

PlotSummary write_plot_results(const CountedRows& counted, const Layout& layout,
                               const PlotOptions& options, const RunNotes& notes,
                               const FrameReader& read_frames, const OutputFolder& folder,
                               Progress& progress) {
  const PlotSums sums = sum_plots(counted, layout, options);
  RunNotes all_notes = notes;
  for (const std::string& doubt : doubts_about(counted, sums, options)) {
    progress.warn(doubt);
    all_notes.warnings.push_back(doubt);
  }
  write_tables(counted, sums, options, folder);
  Pictures pictures = choose_pictures(counted, sums);
  copy_pictures(counted, options.pictures, read_frames, folder, pictures);
  write_file(folder.staged(kReportName),
             render_survey_page(counted, sums, pictures, options, all_notes, folder.path()));
  return summary_of(sums);
}

}  // namespace lyco

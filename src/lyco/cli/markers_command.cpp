#include <fmt/format.h>

#include <set>

#include "lyco/cli/commands.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/csv.h"
#include "lyco/report/marker_sheets.h"
#include "lyco/trial/marker_numbers.h"

namespace lyco {
namespace {

Exit write_markers(const fs::path& layout_file, const fs::path& out, Progress& progress) {
  constexpr const char* kSheetsName = "markers.html";
  constexpr const char* kNumberedName = "layout.csv";
  const Layout given = read_layout(layout_file, {}, progress);
  const Layout layout = number_markers(given);
  std::set<int> markers;
  for (const Plot& plot : layout.plots) {
    for (const auto& [start, end] : plot.markers) markers.insert({start, end});
  }
  OutputFolder folder(out, "markers", {kSheetsName, kNumberedName});
  write_file(folder.staged(kSheetsName), marker_sheets(layout));
  write_csv(folder.staged(kNumberedName), marker_layout_table(layout));
  folder.publish({{"inputs", {layout_file}},
                  {"totals", {{"plots", layout.plots.size()}, {"markers", markers.size()}}}});

  fmt::print("{} for {}\n", counted(markers.size(), "marker"),
             counted(layout.plots.size(), "plot"));
  if (given.extent == Extent::kNames && layout.plots.size() > 1 &&
      markers.size() == 2 * layout.plots.size()) {
    fmt::print("Each plot has its own two. With a column `row`, neighbours in a row share one.\n");
  }
  fmt::print("Print at 100%: {}\nSurvey with: --plots {}\n", (out / kSheetsName).string(),
             (out / kNumberedName).string());
  return Exit::kDone;
}

}  // namespace

void add_markers_command(Program& program) {
  const auto layout = std::make_shared<fs::path>();
  const auto out = std::make_shared<fs::path>();
  CLI::App& command = program.add_command(
      program.root(), "markers", "Make markers to print and hang at the edges of plots",
      "lyco markers plots.xlsx --out markers",
      [=](Progress& progress) { return write_markers(*layout, *out, progress); });
  command
      .add_option("layout", *layout,
                  "A table with a line for each plot, and the columns plot and row")
      ->required()
      ->type_name("LAYOUT");
  command.add_option("--out", *out, "Folder for the sheets, and the layout with their numbers")
      ->required()
      ->type_name("DIR");
}

}  // namespace lyco

#include "lyco/review/run_folder.h"

#include <algorithm>

#include "lyco/core/error.h"

namespace lyco::review {

void keep_originals(const Results& results) {
  if (fs::exists(results.folder / kOriginalsName)) return;
  const OutputTree originals(results.folder / kOriginalsName);
  for (const fs::path name : results.run.at("files")) {
    const fs::path file = results.folder / name.filename();
    if (fs::is_regular_file(file))
      originals.write(name.filename(), within(file.string(), [&] { return read_file(file); }));
  }
  originals.commit();
}

void keep_model_cells(Grid& grid) {
  const std::string_view prefix = kModelPrefix;
  std::vector<Cell>& cells = grid.lines.back();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!grid.header[i].starts_with(prefix)) continue;
    const auto own = std::ranges::find(grid.header, grid.header[i].substr(prefix.size()));
    if (own != grid.header.end()) cells[i] = cells[own - grid.header.begin()];
  }
}

Cell review_cell(const Corrections& corrections, int id) {
  std::string change = corrections.change_of(id);
  if (change.empty() && !corrections.fruit(id).joined.empty()) change = "joined";
  return change.empty() ? Cell() : change;
}

}  // namespace lyco::review

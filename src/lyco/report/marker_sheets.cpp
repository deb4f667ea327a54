#include "lyco/report/marker_sheets.h"

#include <fmt/format.h>

#include <map>

#include "lyco/measure/markers.h"
#include "lyco/report/page.h"

namespace lyco {
namespace {

/// The black cells as one SVG path, which has no seams between them.
std::string tag_path(int marker) {
  const cv::Mat_<uchar> cells = marker_cells(marker);
  std::string path;
  for (int y = 0; y < cells.rows; ++y) {
    for (int x = 0; x < cells.cols; ++x) {
      if (cells(y, x) == 0) path += fmt::format("M{} {}h1v1h-1z", x, y);
    }
  }
  return path;
}

}  // namespace

std::string marker_sheets(const Layout& layout) {
  struct Edge {
    std::vector<std::string> ending;
    std::vector<std::string> starting;
  };
  std::map<int, Edge> edges;
  for (const Plot& plot : layout.plots) {
    for (const auto& [start, end] : plot.markers) {
      edges[start].starting.push_back(plot.name);
      edges[end].ending.push_back(plot.name);
    }
  }
  Json sheets = Json::array();
  for (const auto& [marker, edge] : edges) {
    sheets.push_back({{"number", marker},
                      {"path", tag_path(marker)},
                      {"ending", edge.ending},
                      {"starting", edge.starting}});
  }
  return render_page("markers.html", {.title = "Markers"}, {{"sheets", sheets}});
}

}  // namespace lyco

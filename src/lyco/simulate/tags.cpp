#include "lyco/simulate/tags.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/measure/markers.h"
#include "lyco/simulate/lens.h"

namespace lyco::sim {
namespace {

constexpr int kMarginCells = 2;
constexpr double kSheetMm = 120;  ///< Around a black square of 80 mm.

/// The cells of a sheet that are `black`, or else the white ones and its blank back. It runs from
/// -1 to 1 and faces +z.
Mesh sheet_mesh(const cv::Mat_<uchar>& tag, bool black) {
  constexpr int kCells = kMarkerCells + 2 * kMarginCells;
  Mesh mesh{Surface::kPaper, true};
  const auto vertex = [](int x, int y) { return y * (kCells + 1) + x; };
  for (int y = 0; y <= kCells; ++y) {
    for (int x = 0; x <= kCells; ++x) {
      const cv::Vec2d place = cv::Vec2d(x, y) / kCells;
      mesh.vertices.push_back({cv::Vec3d(2 * place[0] - 1, 1 - 2 * place[1], 0), {0, 0, 1}, place});
      if (x == kCells || y == kCells) continue;
      const cv::Point cell(x - kMarginCells, y - kMarginCells);
      const bool is_black = cv::Rect({}, tag.size()).contains(cell) && tag(cell) == 0;
      const auto add_cell = [&](int from, int to) {
        mesh.triangles.push_back({vertex(from, y), vertex(from, y + 1), vertex(to, y + 1)});
        mesh.triangles.push_back({vertex(from, y), vertex(to, y + 1), vertex(to, y)});
      };
      if (is_black == black) add_cell(x, x + 1);
      if (!black) add_cell(x + 1, x);
    }
  }
  return mesh;
}

/// Whether something of this radius is in the way from the aisle to the sheet.
bool covers(const cv::Vec3d& point, double radius_mm, const TrueMarker& marker) {
  const cv::Vec3d offset = point - cv::Vec3d(marker.centre_mm);
  return offset[1] * towards_plants(marker.side) < radius_mm + 15 &&
         std::max(std::abs(offset[0]), std::abs(offset[2])) < kSheetMm / 2 + radius_mm;
}

/// Like a person, it tries a few places for one that no fruit hides.
void find_place(TrueMarker& marker, double rail_mm, const std::vector<Part>& plants,
                const GreenhouseOptions& options, Random& random) {
  for (int attempt = 0; attempt < 40; ++attempt) {
    const double out_mm = random.uniform(40, 110 + 4 * attempt);
    marker.centre_mm.y = towards_plants(marker.side) * (kRailToStemsMm - out_mm) + rail_mm;
    marker.centre_mm.z = options.marker_height_mm + random.uniform(-1, 1) * (70 - attempt);
    if (std::ranges::none_of(plants, [&](const Part& part) {
          return part.fruit != 0 && covers(part.origin_mm, 35, marker);
        })) {
      return;
    }
  }
}

void hang(Greenhouse& greenhouse, TrueMarker marker, Random& random) {
  const bool shared = greenhouse.options.single_row && marker.side == Side::kLeft;
  std::vector<Part>& plants =
      greenhouse.faces[face_index(marker.row, shared ? Side::kRight : marker.side)];
  // A single row's plants are in the axes of its right rail.
  const double rail_mm = shared ? greenhouse.options.rail_to_rail_mm() : 0;
  find_place(marker, rail_mm, plants, greenhouse.options, random);
  std::erase_if(plants, [&](const Part& part) {
    return part.leaflet && covers(part.origin_mm + part.axes * cv::Vec3f(0.5, 0, 0), 60, marker);
  });
  marker.centre_mm.y -= rail_mm;

  const double way = towards_plants(marker.side);
  const cv::Vec3d askew{random.normal(8), random.normal(5), random.normal(12)};
  const cv::Matx33d axes = cv::Affine3d(askew * kDegree).rotation() *
                           cv::Matx33d(way, 0, 0, 0, 0, -way, 0, 1, 0) * (kSheetMm / 2);
  const cv::Mat_<uchar> tag = marker_cells(marker.id);
  for (const bool black : {false, true}) {
    const auto& mesh =
        greenhouse.sheet_meshes.emplace_back(std::make_shared<Mesh>(sheet_mesh(tag, black)));
    greenhouse.sheets[face_index(marker.row, marker.side)].push_back(
        {mesh.get(), axes, cv::Vec3d(marker.centre_mm), cv::Vec3f::all(black ? 32 : 200)});
  }
  greenhouse.markers.push_back(marker);
}

}  // namespace

void hang_markers(Greenhouse& greenhouse) {
  const GreenhouseOptions& options = greenhouse.options;
  std::vector<TrueMarker> edges;
  for (TruePlot& plot : greenhouse.plots) {
    const auto add_edge = [&](double x_mm) {
      edges.push_back({static_cast<int>(edges.size()) + 1, plot.row, Side::kRight, {x_mm, 0, 0}});
    };
    if (edges.empty() || edges.back().row != plot.row) add_edge(plot.start_mm);
    plot.start_marker = edges.back().id;
    add_edge(plot.end_mm);
  }
  if (edges.back().id >= kMarkerCount) {
    throw UsageError("the plots need more than the {} markers that there are; make fewer",
                     kMarkerCount - 1);
  }
  Random random{options.seed, 4, 0, 0};
  random.shuffle(edges);
  edges.resize(edges.size() - cvRound(options.hidden_markers * static_cast<double>(edges.size())));
  std::ranges::sort(edges, {}, &TrueMarker::id);
  for (TrueMarker& marker : edges) {
    for (const Side side : {Side::kRight, Side::kLeft}) {
      marker.side = side;
      hang(greenhouse, marker, random);
    }
  }
}

}  // namespace lyco::sim

#include "lyco/train/dense/assign.h"

#include <algorithm>
#include <cmath>

#include "lyco/net/model.h"
#include "lyco/train/torch_network.h"

namespace lyco {
namespace {

constexpr std::int64_t kCandidates = 128;
constexpr double kCellsPerFruit = 10;
/// A large fruit takes this share of its cells: no network could pick out the same ten of them.
constexpr double kLargeFruitShare = 0.1;
constexpr double kMostCells = 96;
constexpr double kScorePower = 0.5;
constexpr double kIouPower = 6;
/// A place in the box that shows a leaf or another fruit counts for little.
constexpr float kOffFruitWeight = 0.1F;

struct Place {
  cv::Point cell;
  bool on_fruit = false;
};

/// The cells in the fruit's box: first those on the fruit, from its middle outwards.
std::vector<Place> places_in(const Target& fruit, cv::Size grid, int stride) {
  const Box& box = fruit.box;
  const cv::Rect pixels = fruit.pixels();
  const auto cell_at = [&](double x, double y) {
    return cv::Point(std::min(cvFloor(x / stride), grid.width - 1),
                     std::min(cvFloor(y / stride), grid.height - 1));
  };
  // A fruit that is smaller than a cell may hold no cell's centre, so its middle cell always
  // counts.
  const cv::Point middle = cell_at(box.centre().x, box.centre().y);
  const cv::Point first = cell_at(box.x, box.y);
  const cv::Point last = cell_at(box.right(), box.bottom());
  std::vector<Place> places;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const cv::Point centre = cell_centre(x, y, stride);
      if (!box.contains(centre) && cv::Point(x, y) != middle) continue;
      places.push_back(
          {{x, y}, pixels.contains(centre) && fruit.coverage.at<uchar>(centre - pixels.tl()) > 0});
    }
  }
  std::ranges::stable_sort(places, {}, [&](const Place& place) {
    const cv::Point2d away = cell_centre(place.cell.x, place.cell.y, stride) - box.centre();
    const cv::Point2d share(away.x / box.width, away.y / box.height);
    return std::pair(!place.on_fruit, share.dot(share));
  });
  return places;
}

struct CandidateLists {
  std::vector<std::int64_t> cells;
  std::vector<float> ownership;
  std::vector<float> distances;
  std::vector<float> quota;
  std::vector<float> emphasis;
  std::vector<std::int64_t> classes;

  void add(const Target& fruit, cv::Size grid, int stride, std::int64_t first_cell) {
    const std::vector<Place> places = places_in(fruit, grid, stride);
    const Box& box = fruit.box;
    for (std::int64_t i = 0; i < kCandidates; ++i) {
      const bool repeat = i >= std::ssize(places);
      const auto [cell, on_fruit] = places[repeat ? 0 : i];
      const float weight = on_fruit ? 1 : kOffFruitWeight;
      cells.push_back(first_cell + std::int64_t{cell.y} * grid.width + cell.x);
      ownership.push_back(repeat ? 0 : weight);
      const auto [x, y] = cell_centre(cell.x, cell.y, stride);
      for (const double distance : {x - box.x, y - box.y, box.right() - x, box.bottom() - y})
        distances.push_back(static_cast<float>(distance / stride));
    }
    const auto own = static_cast<double>(std::ranges::count(places, true, &Place::on_fruit));
    const double taken = std::min(std::clamp(kLargeFruitShare * own, kCellsPerFruit, kMostCells),
                                  static_cast<double>(places.size()));
    quota.push_back(static_cast<float>(taken));
    emphasis.push_back(static_cast<float>(std::sqrt(kCellsPerFruit / std::max(taken, 3.0))));
    classes.push_back(fruit.class_shows ? fruit.class_index : kUnknownClass);
  }
};

}  // namespace

CandidateCells CandidateCells::to(at::Device device) const {
  return {send(cells, device), send(ownership, device), send(distances, device),
          send(quota, device), send(emphasis, device),  send(classes, device)};
}

CandidateCells find_candidate_cells(const std::vector<Example>& crops, int stride) {
  const cv::Size grid = crops.front().image.size() / stride;
  CandidateLists lists;
  for (std::int64_t first_cell = 0; const Example& crop : crops) {
    for (const Target& target : crop.targets) {
      if (!target.crowd) lists.add(target, grid, stride, first_cell);
    }
    first_cell += grid.area();
  }
  const std::int64_t fruit = std::ssize(lists.classes);
  return {at::tensor(lists.cells).view({fruit, kCandidates}),
          at::tensor(lists.ownership).view({fruit, kCandidates}),
          at::tensor(lists.distances).view({fruit, kCandidates, 4}),
          at::tensor(lists.quota).view({fruit, 1}),
          at::tensor(lists.emphasis).view({fruit, 1}),
          at::tensor(lists.classes)};
}

at::Tensor assign_cells(const CandidateCells& candidates, const at::Tensor& scores,
                        const at::Tensor& overlaps, std::int64_t cell_count) {
  const at::Tensor alignment =
      scores.pow(kScorePower) * overlaps.pow(kIouPower) * candidates.ownership;
  const at::Tensor order = alignment.argsort(/*stable=*/true, 1, /*descending=*/true);
  const at::Tensor rank = order.argsort(/*stable=*/true, 1, /*descending=*/false);
  at::Tensor claims = overlaps * ((rank < candidates.quota) & (alignment > 0));
  // A cell that two fruit claim goes to the one that its box overlaps more.
  const at::Tensor best_claims =
      claims.new_zeros({cell_count})
          .scatter_reduce_(0, candidates.cells.flatten(), claims.flatten(), "amax");
  claims = claims * (claims >= best_claims.take(candidates.cells));
  // A fruit's best cell should give the root of the best IoU that any of its cells reaches. The IoU
  // itself would put small fruit, whose boxes are never exact, under the default score.
  const at::Tensor taken = alignment * (claims > 0);
  return taken / taken.amax(1, /*keepdim=*/true).clamp_min(1e-30) *
         claims.amax(1, /*keepdim=*/true).sqrt();
}

}  // namespace lyco

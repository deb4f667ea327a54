#include "lyco/train/assign.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "lyco/net/model.h"

namespace lyco {
namespace {

constexpr std::size_t kCellsPerFruit = 10;
constexpr double kScorePower = 0.5;
constexpr double kIouPower = 6;
constexpr double kOffFruitWeight = 0.1;

struct Claim {
  cv::Point cell;
  int target = 0;
  double iou = 0;
  double alignment = 0;
};

/// A place in the box that shows a leaf or another fruit counts for little.
double ownership(const Target& fruit, cv::Point2d place) {
  const cv::Rect pixels = fruit.pixels();
  const cv::Point pixel(cvFloor(place.x), cvFloor(place.y));
  const int coverage = pixels.contains(pixel) ? fruit.coverage.at<uchar>(pixel - pixels.tl()) : 0;
  return coverage > 0 ? 1 : kOffFruitWeight;
}

std::vector<Claim> best_cells(const cv::Mat& boxes, int stride, const Target& fruit, int target) {
  const Box& box = fruit.box;
  // A fruit that is smaller than a cell may hold no cell's centre, so its middle cell always
  // counts.
  const cv::Point middle(cvFloor(box.centre().x / stride), cvFloor(box.centre().y / stride));
  std::vector<Claim> claims;
  for (int y = 0; y < boxes.rows; ++y) {
    for (int x = 0; x < boxes.cols; ++x) {
      const cv::Point2d centre = cell_centre(x, y, stride);
      if (!box.contains(centre) && cv::Point(x, y) != middle) continue;
      const auto* cell = boxes.ptr<float>(y, x);
      const double overlap = iou(box, decode_box(cell, centre, stride));
      const double alignment = std::pow(sigmoid(cell[0]), kScorePower) *
                               std::pow(overlap, kIouPower) * ownership(fruit, centre);
      if (alignment > 0) claims.push_back({{x, y}, target, overlap, alignment});
    }
  }
  std::ranges::stable_sort(claims, std::greater(), &Claim::alignment);
  claims.resize(std::min(claims.size(), kCellsPerFruit));
  return claims;
}

}  // namespace

std::vector<Assignment> assign_cells(const cv::Mat& boxes, int stride,
                                     const std::vector<Target>& targets) {
  // A cell that two fruit claim goes to the one that its box overlaps more.
  std::map<std::pair<int, int>, Claim> by_cell;
  for (int target = 0; target < std::ssize(targets); ++target) {
    if (targets[target].crowd) continue;
    for (const Claim& claim : best_cells(boxes, stride, targets[target], target)) {
      Claim& held = by_cell[{claim.cell.y, claim.cell.x}];
      if (claim.iou > held.iou) held = claim;
    }
  }
  std::vector<Claim> peaks(targets.size());
  for (const auto& [cell, claim] : by_cell) {
    Claim& peak = peaks[claim.target];
    peak.iou = std::max(peak.iou, claim.iou);
    peak.alignment = std::max(peak.alignment, claim.alignment);
  }
  std::vector<Assignment> assignments;
  for (const auto& [cell, claim] : by_cell) {
    const Claim& peak = peaks[claim.target];
    assignments.push_back({claim.cell, claim.target,
                           static_cast<float>(peak.iou * claim.alignment / peak.alignment)});
  }
  return assignments;
}

}  // namespace lyco

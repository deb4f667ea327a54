#include "lyco/detect/classical/watershed.h"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>
#include <queue>
#include <utility>

namespace lyco {
namespace {

constexpr int kMinArea = 120;  ///< In pixels.

struct Border {
  double gradient_sum = 0;
  int length = 0;

  double strength() const { return gradient_sum / length; }
  void add(const Border& other) {
    gradient_sum += other.gradient_sum;
    length += other.length;
  }
};

struct Region {
  std::vector<int> basins;  ///< Empty once it has joined another.
  std::map<int, Border> borders;
  cv::Rect bounds;
  int area = 0;
  int outlined_area = 0;  ///< Its area when it was last outlined.
};

/// Numbered from 1; 0 on the image's rim.
cv::Mat_<int> flood(const cv::Mat& colours, const cv::Mat_<float>& gradient) {
  cv::Mat_<float> lowest;
  cv::erode(gradient, lowest, cv::Mat::ones(5, 5, CV_8U));
  cv::Mat_<int> basins;
  cv::connectedComponents(gradient <= lowest, basins);
  cv::watershed(colours, basins);
  // The lines between basins go to a neighbour.
  for (int y = 0; y < basins.rows; ++y) {
    for (int x = 0; x < basins.cols; ++x) {
      if (basins(y, x) > 0) continue;
      basins(y, x) = x > 0 && y > 0 ? std::max(basins(y - 1, x), basins(y, x - 1)) : 0;
    }
  }
  return basins;
}

class Hierarchy {
 public:
  Hierarchy(cv::Mat_<int> basins, const cv::Mat_<float>& gradient) : basins_(std::move(basins)) {
    regions_.resize(*std::ranges::max_element(basins_) + 1);
    for (int y = 1; y < basins_.rows; ++y) {
      for (int x = 1; x < basins_.cols; ++x) add_pixel({x, y}, gradient);
    }
    for (int i = 0; i < std::ssize(regions_); ++i) {
      regions_[i].basins = {i};
      region_of_.push_back(i);
      for (const auto& [other, border] : regions_[i].borders) {
        if (other > i) weakest_.emplace(border.strength(), i, other);
      }
    }
  }

  std::vector<Contour> join_all() {
    for (Region& region : regions_) outline_if_compact(region);
    while (!weakest_.empty()) {
      auto [strength, into, from] = weakest_.top();
      weakest_.pop();
      const auto border = regions_[into].borders.find(from);
      if (border == regions_[into].borders.end() || border->second.strength() != strength) continue;
      if (regions_[into].area < regions_[from].area) std::swap(into, from);
      join(into, from);
      outline_if_compact(regions_[into]);
    }
    return std::move(outlines_);
  }

 private:
  void add_pixel(cv::Point pixel, const cv::Mat_<float>& gradient) {
    const int basin = basins_(pixel);
    if (basin == 0) return;
    regions_[basin].bounds |= cv::Rect(pixel, cv::Size(1, 1));
    ++regions_[basin].area;
    for (const cv::Point before : {pixel - cv::Point(1, 0), pixel - cv::Point(0, 1)}) {
      const int other = basins_(before);
      if (other == basin || other == 0) continue;
      const Border piece{std::max(gradient(pixel), gradient(before)), 1};
      regions_[basin].borders[other].add(piece);
      regions_[other].borders[basin].add(piece);
    }
  }

  void join(int into, int from) {
    Region& region = regions_[into];
    const Region gone = std::exchange(regions_[from], {});
    region.bounds |= gone.bounds;
    region.area += gone.area;
    for (const int basin : gone.basins) region_of_[region.basins.emplace_back(basin)] = into;
    for (const auto& [other, border] : gone.borders) {
      regions_[other].borders.erase(from);
      if (other == into) continue;
      region.borders[other].add(border);
      regions_[other].borders[into] = region.borders[other];
      weakest_.emplace(region.borders[other].strength(), into, other);
    }
  }

  void outline_if_compact(Region& region) {
    const cv::Rect box = region.bounds;
    const int side = std::max(box.width, box.height);
    if (region.area < std::max(kMinArea, side * side / 3)) return;
    if (region.area < 1.06 * region.outlined_area) return;
    region.outlined_area = region.area;
    const int index = region_of_[region.basins.front()];
    cv::Mat_<uchar> patch(box.size());
    for (int y = 0; y < box.height; ++y) {
      const int* row = &basins_(box.y + y, box.x);
      std::transform(row, row + box.width, patch[y],
                     [&](int basin) { return region_of_[basin] == index; });
    }
    std::vector<Contour> pieces;
    cv::findContours(patch, pieces, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE, box.tl());
    outlines_.push_back(std::move(*std::ranges::max_element(pieces, {}, &Contour::size)));
  }

  /// A border's strength and its two regions. It is stale if either has changed since.
  using Entry = std::tuple<double, int, int>;

  cv::Mat_<int> basins_;
  std::vector<Region> regions_;
  std::vector<int> region_of_;  ///< For each basin.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> weakest_;
  std::vector<Contour> outlines_;
};

}  // namespace

std::vector<Contour> watershed_outlines(const cv::Mat& colours, const cv::Mat_<float>& gradient) {
  return Hierarchy(flood(colours, gradient), gradient).join_all();
}

}  // namespace lyco

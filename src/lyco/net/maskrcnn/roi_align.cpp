#include "lyco/net/maskrcnn/roi_align.h"

#include <algorithm>
#include <cmath>

namespace lyco {
namespace {

constexpr int kSamples = 2;

/// The bins along one axis of a map with `count` cells.
CellSums axis_sums(double start, double length, int bins, int samples, int count) {
  const double bin_length = std::max(length, 1.0) / bins;
  if (samples == 0) samples = cvCeil(bin_length);
  CellSums sums;
  const auto add = [&](int cell, double weight) {
    const auto known = std::find(sums.cells.begin() + sums.starts.back(), sums.cells.end(), cell) -
                       sums.cells.begin();
    if (known == std::ssize(sums.cells)) {
      sums.cells.push_back(cell);
      sums.weights.push_back(0);
    }
    sums.weights[known] += static_cast<float>(weight / samples);
  };
  for (int bin = 0; bin < bins; ++bin) {
    for (int sample = 0; sample < samples; ++sample) {
      const double point = start + (bin + (sample + 0.5) / samples) * bin_length;
      if (point < -1 || point > count) continue;
      const double held = std::clamp(point, 0.0, count - 1.0);
      const int low = static_cast<int>(held);
      add(low, low + 1 - held);
      if (held > low) add(low + 1, held - low);
    }
    sums.starts.push_back(std::ssize(sums.cells));
  }
  return sums;
}

Box in_cells(const Box& region, int level) {
  const double scale = 1.0 / Pyramid::stride(level);
  return region.scaled(scale, scale);
}

}  // namespace

void add_bins(const Box& region, int bins, int samples, cv::Size size, std::int64_t first_cell,
              CellSums& sums) {
  const CellSums rows = axis_sums(region.y, region.height, bins, samples, size.height);
  const CellSums columns = axis_sums(region.x, region.width, bins, samples, size.width);
  for (int y = 0; y < bins; ++y) {
    for (int x = 0; x < bins; ++x) {
      for (std::int64_t row = rows.starts[y]; row < rows.starts[y + 1]; ++row) {
        for (std::int64_t column = columns.starts[x]; column < columns.starts[x + 1]; ++column) {
          sums.cells.push_back(first_cell + rows.cells[row] * size.width + columns.cells[column]);
          sums.weights.push_back(rows.weights[row] * columns.weights[column]);
        }
      }
      sums.starts.push_back(std::ssize(sums.cells));
    }
  }
}

int level_for(const Box& region) {
  // A region of ImageNet's 224 pixels goes to stride 16, and the coarsest level only proposes.
  const double level = std::floor(2 + std::log2(std::sqrt(region.area()) / 224) + 1e-6);
  return static_cast<int>(std::clamp(level, 0.0, Pyramid::kLevels - 2.0));
}

void align_region(const std::vector<cv::Mat>& levels, const Box& region, int bins, float* values) {
  const int level = level_for(region);
  const cv::Mat& map = levels[level];
  const int channels = map.channels();
  CellSums sums;
  add_bins(in_cells(region, level), bins, kSamples, map.size(), 0, sums);
  for (std::size_t bin = 0; bin < sums.size(); ++bin, values += channels) {
    std::fill_n(values, channels, 0.0F);
    for (std::int64_t term = sums.starts[bin]; term < sums.starts[bin + 1]; ++term) {
      const float* cell = map.ptr<float>() + sums.cells[term] * channels;
      const float weight = sums.weights[term];
      for (int c = 0; c < channels; ++c) values[c] += weight * cell[c];
    }
  }
}

void add_region(const Pyramid& pyramid, const Box& region, int bins, std::int64_t first_cell,
                CellSums& sums) {
  const int level = level_for(region);
  add_bins(in_cells(region, level), bins, kSamples, pyramid.size(level),
           first_cell + pyramid.number_of({level}), sums);
}

}  // namespace lyco

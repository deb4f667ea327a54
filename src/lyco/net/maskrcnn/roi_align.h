#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/net/maskrcnn/pyramid.h"

// RoIAlign as torchvision does it for Mask R-CNN, without the half-pixel shift. Each of a region's
// bins is a weighted sum of a map's cells. Those sums are worked out here, and then carried out on
// plain memory for detection, or by LibTorch for training.

namespace lyco {

/// Weighted sums of numbered cells.
struct CellSums {
  std::vector<std::int64_t> starts{0};  ///< Sum i has the terms from starts[i] to starts[i + 1].
  std::vector<std::int64_t> cells;
  std::vector<float> weights;

  std::size_t size() const { return starts.size() - 1; }
};

/// Adds a sum for each of `bins` by `bins` bins of `region`, row by row. `region` is in the cells
/// of a map of `size`, which are numbered from `first_cell`. A bin averages `samples` points along
/// each axis; 0 takes one for each cell that it spans.
void add_bins(const Box& region, int bins, int samples, cv::Size size, std::int64_t first_cell,
              CellSums& sums);

/// The level whose scale suits a region of the input.
int level_for(const Box& region);

/// Fills `values` with the bins of a region of the input, from the f32 maps of a pyramid.
void align_region(const std::vector<cv::Mat>& levels, const Box& region, int bins, float* values);

/// The same as sums of the cells of `pyramid`, which are numbered from `first_cell`.
void add_region(const Pyramid& pyramid, const Box& region, int bins, std::int64_t first_cell,
                CellSums& sums);

}  // namespace lyco

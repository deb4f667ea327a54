#pragma once

#include <vector>

#include "lyco/core/box.h"

namespace lyco {

inline constexpr int kAnchorsPerCell = 3;

/// The geometry of Mask R-CNN's feature maps, of strides 4 to 64, over one padded input. Cells are
/// numbered row by row through all levels, from the finest; anchors likewise, three a cell.
class Pyramid {
 public:
  static constexpr int kLevels = 5;

  struct Cell {
    int level = 0;
    cv::Point place;
  };

  explicit Pyramid(cv::Size input);

  static int stride(int level) { return 4 << level; }
  cv::Size size(int level) const { return sizes_[level]; }
  int cell_count() const { return first_cells_.back(); }
  int number_of(const Cell& cell) const {
    return first_cells_[cell.level] + cell.place.y * sizes_[cell.level].width + cell.place.x;
  }
  Cell cell(int number) const;

  /// In the input's pixels.
  Box anchor(int number) const;

 private:
  cv::Size input_;
  std::vector<cv::Size> sizes_;
  std::vector<int> first_cells_{0};
};

}  // namespace lyco

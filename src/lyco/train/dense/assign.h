#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "lyco/train/data/dataset.h"

// Task-aligned assignment (Feng et al. 2021): each fruit takes those of the cells inside it whose
// present score and box are best. Cells are numbered through all crops of a batch.

namespace lyco {

/// The cells that the fruit of a batch may take. That does not depend on the weights, so it is
/// worked out ahead. Each tensor has a row for each fruit.
struct CandidateCells {
  at::Tensor cells;      ///< [fruit, candidate]. A short list repeats its first cell.
  at::Tensor ownership;  ///< [fruit, candidate]: 1 on the fruit, little beside it, 0 for a repeat.
  at::Tensor distances;  ///< [fruit, candidate, 4]: to the sides of the fruit's box, in strides.
  at::Tensor quota;      ///< [fruit, 1]: how many cells it takes.
  at::Tensor emphasis;   ///< [fruit, 1]: the weight of each, so that many cells count little more.
  at::Tensor classes;    ///< [fruit], with kUnknownClass where the class does not show.

  CandidateCells to(at::Device device) const;
};

inline constexpr int kUnknownClass = -1;

CandidateCells find_candidate_cells(const std::vector<Example>& crops, int stride);

/// [fruit, candidate]: the score that each candidate should give; 0 if its fruit does not take it.
/// `scores` and `overlaps` are the candidates' present scores, and their boxes' IoU with the
/// fruit's.
at::Tensor assign_cells(const CandidateCells& candidates, const at::Tensor& scores,
                        const at::Tensor& overlaps, std::int64_t cell_count);

}  // namespace lyco

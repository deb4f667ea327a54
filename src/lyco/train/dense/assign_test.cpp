#include "lyco/train/dense/assign.h"

#include <ATen/ATen.h>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

constexpr int kSide = 512;
constexpr int kCells = kSide * kSide / 64;

Target block(const Box& box) {
  return {.coverage = box_mask({kSide, kSide}, box).patch(), .box = box};
}

TEST(Assign, EveryFruitGetsCellsAndALargeOneGetsMore) {
  Target crowd = block({0, 80, 30, 30});
  crowd.crowd = true;
  const Example crop{
      plain_image({kSide, kSide}),
      {block({5, 5, 5, 5}), block({40, 40, 60, 60}), crowd, block({200, 200, 160, 160})}};
  const CandidateCells candidates = find_candidate_cells({crop}, 8);
  const at::Tensor half = at::full_like(candidates.ownership, 0.5);
  const at::Tensor taken = (assign_cells(candidates, half, half, kCells) > 0).sum(1);
  EXPECT_TRUE(taken.equal(at::tensor({1L, 10L, 40L})));
}

TEST(Assign, ACellGoesToOneFruitOfItsOwnCrop) {
  Random random{1};
  at::manual_seed(1);
  std::vector<Example> crops(2, {plain_image({kSide, kSide})});
  for (int i = 0; i < 60; ++i) {
    const cv::Rect box(random.index(100), random.index(100), 4 + random.index(90),
                       4 + random.index(90));
    crops[i / 30].targets.push_back(block(Box::of(box)));
  }
  const CandidateCells candidates = find_candidate_cells(crops, 8);
  EXPECT_TRUE((candidates.cells >= kCells).all(1).equal(at::arange(60) >= 30));
  const at::Tensor quality = assign_cells(candidates, at::rand_like(candidates.ownership),
                                          at::rand_like(candidates.ownership), 2L * kCells);
  EXPECT_EQ(candidates.cells.masked_select(quality > 0).bincount().max().item<int>(), 1);
  EXPECT_LE(quality.max().item<double>(), 1);
}

}  // namespace
}  // namespace lyco

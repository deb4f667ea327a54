#include <opencv2/core.hpp>

#include "lyco/net/maskrcnn/proposals.h"
#include "lyco/net/maskrcnn/roi_align.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

Box random_box(Random& random) {
  return {random.uniform(0, 100), random.uniform(0, 100), random.uniform(2, 90),
          random.uniform(2, 90)};
}

TEST(Pyramid, NumbersEveryCellOnce) {
  const Pyramid pyramid({96, 160});
  EXPECT_EQ(pyramid.size(4), cv::Size(2, 3));
  EXPECT_EQ(pyramid.cell_count(), 24 * 40 + 12 * 20 + 6 * 10 + 3 * 5 + 2 * 3);
  for (int number = 0; number < pyramid.cell_count(); ++number) {
    const Pyramid::Cell cell = pyramid.cell(number);
    ASSERT_TRUE(cv::Rect({}, pyramid.size(cell.level)).contains(cell.place));
    ASSERT_EQ(pyramid.number_of(cell), number);
  }
}

TEST(Pyramid, HasTorchvisionsAnchors) {
  const Pyramid pyramid({96, 160});
  EXPECT_EQ(pyramid.anchor(0), (Box{-23, -11, 46, 22}));
  EXPECT_EQ(pyramid.anchor(4), (Box{-12, -16, 32, 32}));
  EXPECT_EQ(pyramid.anchor(3 * pyramid.cell_count() - 1), (Box{48 - 181, 106 - 362, 362, 724}));
}

TEST(BoxCoder, DecodesWhatItEncodes) {
  Random random{1};
  for (int i = 0; i < 200; ++i) {
    const Box box = random_box(random);
    const Box reference = random_box(random);
    EXPECT_GT(iou(kRegionCoder.decode(kRegionCoder.encode(box, reference).data(), reference), box),
              0.9999);
  }
}

TEST(SuppressOverlaps, KeepsJustTheBoxesThatNoBetterKeptOneHides) {
  Random random{2};
  std::vector<ScoredBox> boxes(300);
  for (ScoredBox& one : boxes) one = {random_box(random), static_cast<float>(random.uniform(0, 1))};
  const std::vector<ScoredBox> kept = suppress_overlaps(boxes, 0.5);
  for (const ScoredBox& one : boxes) {
    const bool hidden = std::ranges::any_of(kept, [&](const ScoredBox& other) {
      return other.score > one.score && iou(other.box, one.box) > 0.5;
    });
    EXPECT_NE(hidden, std::ranges::count(kept, one.box, &ScoredBox::box) == 1);
  }
}

TEST(RoiAlign, ReadsARampAtTheCentresOfItsBins) {
  const Pyramid pyramid({1024, 1024});
  std::vector<cv::Mat> levels;
  for (int level = 0; level < Pyramid::kLevels; ++level) {
    cv::Mat_<cv::Vec2f> ramp(pyramid.size(level));
    for (auto cell = ramp.begin(); cell != ramp.end(); ++cell)
      *cell = cv::Point2f(cell.pos() * Pyramid::stride(level));
    levels.push_back(ramp);
  }
  Random random{3};
  for (int i = 0; i < 100; ++i) {
    const double scale = random.uniform(2, 5);
    const Box region = random_box(random).scaled(scale, scale);
    cv::Mat_<cv::Vec2f> bins(7, 7);
    align_region(levels, region, 7, bins.ptr<float>());
    const cv::Point bin(random.index(7), random.index(7));
    EXPECT_NEAR(bins(bin)[0], region.x + (bin.x + 0.5) * region.width / 7, 1e-3);
    EXPECT_NEAR(bins(bin)[1], region.y + (bin.y + 0.5) * region.height / 7, 1e-3);
  }
}

TEST(RoiAlign, TakesTheLevelThatSuitsARegion) {
  for (const auto& [side, level] :
       {std::pair(0.0, 0), {111, 0}, {112, 1}, {224, 2}, {448, 3}, {2000, 3}}) {
    EXPECT_EQ(level_for({0, 0, side, side}), level) << side;
  }
}

}  // namespace
}  // namespace lyco

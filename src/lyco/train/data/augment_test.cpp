#include "lyco/train/data/augment.h"

#include <opencv2/imgproc.hpp>

#include "lyco/io/labels/reader.h"
#include "lyco/testing/support.h"
#include "lyco/train/data/lighting.h"
#include "lyco/train/data/paste.h"
#include "lyco/train/data/stages.h"
#include "lyco/train/data/views.h"

namespace lyco {
namespace {

TEST(Augment, TargetsMoveWithThePixels) {
  const Mask disc = fill_ellipse({70, 40, 60, 40}, {200, 160});
  Photo photo{
      .size = {200, 160},
      .targets = {{.coverage = disc.patch(), .box = Box::of(disc.bounds()), .outlined = true}}};
  cv::cvtColor(dense(disc), photo.pixels, cv::COLOR_GRAY2RGB);
  cv::resize(photo.pixels, photo.halved, {100, 80}, 0, 0, cv::INTER_AREA);
  Random random{1};
  int seen = 0;
  for (int round = 0; round < 100; ++round) {
    const Example crop = random_view(photo, {128, 128}, random.uniform(0.5, 1.5), true, random);
    if (crop.targets.empty() || crop.targets[0].box.area() < 900) continue;
    ++seen;
    cv::Mat light;
    cv::extractChannel(crop.image, light, 1);
    const Mask lit = Mask::from_patch({128, 128}, light > cv::norm(light, cv::NORM_INF) / 2);
    EXPECT_GT(
        iou(lit, Mask::from_patch(
                     {128, 128}, coverage_in_window(crop.targets[0], {0, 0, 128, 128}, 128) > 0.5)),
        0.96);
  }
  EXPECT_GT(seen, 50);
}

TEST(Augment, APastedFruitHidesWhatLiesBehindIt) {
  const auto block = [](const Box& box) {
    return Target{.coverage = box_mask({64, 64}, box).patch(), .box = box, .outlined = true};
  };
  const Example donor{plain_image({64, 64}, {200, 0, 0}), {block({20, 10, 30, 30})}};
  Example crop{plain_image({64, 64}), {block({10, 15, 20, 20}), block({25, 15, 9, 9})}};
  paste_fruit(donor, donor.targets[0], {}, crop);
  EXPECT_THAT(crop.targets, ElementsAre(testing::Field(&Target::box, Box{10, 15, 10, 20}),
                                        testing::Field(&Target::box, Box{20, 10, 30, 30})));
  EXPECT_EQ(crop.image.at<cv::Vec3b>(20, 20), cv::Vec3b(200, 0, 0));
  EXPECT_EQ(crop.image.at<cv::Vec3b>(20, 19), plain_image({1, 1}).at<cv::Vec3b>(0));
}

TEST(Lighting, RipenessIsKeptOnlyWhereRedStillDiffersFromGreen) {
  Random random{1};
  int kept = 0;
  for (int round = 0; round < 500; ++round) {
    cv::Mat red = plain_image({16, 16}, {200, 50, 30});
    cv::Mat green = plain_image({16, 16}, {110, 160, 60});
    Random same = random;
    const bool tells = relight(red, 1, random);
    ASSERT_EQ(relight(green, 1, same), tells);
    if (!tells) continue;
    ++kept;
    const auto redness = [](const cv::Mat& image) {
      return cv::mean(image)[0] / cv::mean(image)[1];
    };
    EXPECT_GT(redness(red), 1.3 * redness(green));
  }
  EXPECT_THAT(kept, testing::AllOf(testing::Gt(400), testing::Lt(460)));
}

TEST(Augment, ARecolouredFruitHasTheStageOfItsNewColour) {
  Random random{2};
  const Mask disc = fill_ellipse({4, 4, 24, 24}, {32, 32});
  const Target fruit{.coverage = disc.patch(), .box = Box::of(disc.bounds())};
  for (int round = 0; round < 50; ++round) {
    cv::Mat image = plain_image({32, 32}, 200 * draw_fruit_colour(random));
    const cv::Vec3b corner = image.at<cv::Vec3b>(0, 0);
    const cv::Vec3d colour = 180 * draw_fruit_colour(random);
    recolour_fruit(image, fruit, colour);
    EXPECT_LT(cv::norm(cv::Vec3d(image.at<cv::Vec3b>(16, 16)) - colour), 2);
    EXPECT_EQ(image.at<cv::Vec3b>(0, 0), corner);
  }
  EXPECT_EQ(stage_of_colour({120, 170, 90}), 0);
  EXPECT_EQ(stage_of_colour({230, 140, 30}), 1);
  EXPECT_EQ(stage_of_colour({200, 20, 35}), 2);
  EXPECT_EQ(stage_of_colour({200, 190, 180}), std::nullopt);
}

using CropTest = FolderTest;

TEST_F(CropTest, EveryTargetLiesInItsCropAndFillsItsBox) {
  const std::vector sets{read_labels(put_scenes("train", 6, 1), {}, progress)};
  const Dataset data(sets, {.size = 256});
  Random random{1};
  std::size_t seen = 0;
  for (int round = 0; round < 200; ++round) {
    const int side = 32 * (2 + random.index(10));
    const Example crop = draw_crop(data, side, 1, random);
    ASSERT_EQ(crop.image.size(), cv::Size(side, side));
    for (const Target& target : crop.targets) {
      EXPECT_EQ(target.pixels() & cv::Rect(0, 0, side, side), target.pixels());
      EXPECT_EQ(Box::of(cv::boundingRect(target.coverage > 127) + target.pixels().tl()),
                target.box);
    }
    seen += crop.targets.size();
  }
  EXPECT_GT(seen, 200);
}

}  // namespace
}  // namespace lyco

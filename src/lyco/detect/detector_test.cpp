#include "lyco/detect/detector.h"

#include <opencv2/imgproc.hpp>
#include <thread>

#include "lyco/detect/candidates.h"
#include "lyco/detect/tiles.h"
#include "lyco/detect/windows.h"
#include "lyco/engine/engine.h"
#include "lyco/eval/tally.h"
#include "lyco/measure/ripeness.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

Tally tally(const Scene& scene, const std::vector<Detection>& fruit) {
  LabelledImage found;
  for (const Detection& one : fruit) found.instances.push_back(Instance::of(one));
  return Tally::of(
      Matcher(scene.labels, found, Geometry::kMask).match({.min_iou = 0.75, .by_class = false}));
}

class DetectorTest : public testing::Test {
 protected:
  Model model = load_model("fast").model;
  Random random{1};
  Scene scene = draw_scene({640, 360}, 10, random);
};

TEST(Candidates, OneFruitUnderTwoClassesIsOneFruit) {
  const auto kept = merge_overlaps({{{0, 0, 10, 10}, 1, 0},
                                    {{1, 0, 10, 10}, 0.5, 1},
                                    {{3, 0, 10, 10}, 0.4F, 1},
                                    {{8, 0, 10, 10}, 0.25, 2}});
  ASSERT_EQ(kept.size(), 2);
  EXPECT_EQ(kept[0].class_index, 0);
  EXPECT_DOUBLE_EQ(kept[0].box.x, 0.2);
  EXPECT_EQ(kept[1].score, 0.25);
}

TEST(Candidates, ThoseThatAgreeOnTheBoxVoteOnTheClass) {
  const Box box{0, 0, 10, 10};
  EXPECT_EQ(merge_overlaps({{box, 0.9F, 0}, {box, 0.8F, 1}, {box, 0.7F, 1}}).at(0).class_index, 1);
  EXPECT_EQ(merge_overlaps({{box, 0.9F, 0}, {box, 0.5F, 1}, {box, 0.5F, 1}}).at(0).class_index, 0);
  const std::vector<int> kinds = kinds_of({{"flower"}, {"green"}, {"red"}});
  EXPECT_EQ(merge_overlaps({{box, 0.9F, 0}, {box, 0.8F, 1}, {box, 0.7F, 2}}, 0, kinds).size(), 2)
      << "a flower suppresses no fruit";
}

TEST(Candidates, MergingKeepsWhatComparingAllPairsKeeps) {
  Random random{4};
  std::vector<Candidate> all;
  std::vector<Candidate> wanted;
  for (int i = 0; i < 1500; ++i) {
    const double side = random.log_uniform(10, 300);
    const Box box{random.uniform(-100, 300), random.uniform(-100, 300), side,
                  side * random.uniform(0.7, 1.3)};
    all.push_back({box, 1 - 1e-4F * static_cast<float>(i)});
    if (std::ranges::none_of(wanted,
                             [&](const Candidate& kept) { return iou(kept.box, box) > 0.5; }))
      wanted.push_back(all.back());
  }
  EXPECT_LT(wanted.size(), 1000);
  EXPECT_TRUE(
      std::ranges::equal(merge_overlaps(all), wanted, {}, &Candidate::score, &Candidate::score));
}

TEST(Candidates, AFruitAtTheEdgeScoresLower) {
  EXPECT_EQ(score_in_picture({{10, 10, 20, 20}, 0.5}, {40, 40}, 1.6), 0.5);
  EXPECT_NEAR(score_in_picture({{10, 10, 20, 20}, 0.5}, {40, 31}, 1.6), 0.33, 0.01);
}

TEST(Windows, BytesAreCutAsFloatsAre) {
  Random random{5};
  cv::Mat bytes(9, 13, CV_8UC(20));
  cv::RNG(5).fill(bytes.reshape(1), cv::RNG::UNIFORM, 0, 256);
  cv::Mat floats;
  bytes.convertTo(floats, CV_32F);
  for (int round = 0; round < 100; ++round) {
    const Box window{random.uniform(-3, 12), random.uniform(-3, 8), random.uniform(0.1, 15),
                     random.uniform(0.1, 15)};
    cv::Mat cut(6, 6, bytes.type());
    cv::Mat wanted(6, 6, floats.type());
    cut_window(bytes, window, cut);
    cut_window(floats, window, wanted);
    cut.convertTo(cut, CV_32F);
    ASSERT_LT(cv::norm(cut, wanted, cv::NORM_INF), 2);
  }
}

TEST(Windows, PastingEqualsInterpolatingEveryPixel) {
  Random random{2};
  const cv::Size size(60, 50);
  for (int round = 0; round < 200; ++round) {
    cv::Mat_<float> logits(8, 8);
    for (float& logit : logits) logit = static_cast<float>(random.normal(3));
    const Box window{random.uniform(-20, 50), random.uniform(-20, 40), random.uniform(2, 70),
                     random.uniform(2, 70)};
    // One cell for each pixel of the image.
    cv::Mat interpolated(size, CV_32F);
    cut_window(logits,
               Box{-window.x, -window.y, 60, 50}.scaled(8 / window.width, 8 / window.height),
               interpolated);
    const cv::Mat pasted = dense(paste_window(logits, window, size));
    for (int i = 0; i < size.area(); ++i) {
      const cv::Point pixel(i % size.width, i / size.width);
      const float logit = interpolated.at<float>(pixel);
      if (std::abs(logit) < 1e-3) continue;
      ASSERT_EQ(pasted.at<uchar>(pixel) != 0,
                logit > 0 && window.contains({pixel.x + 0.5, pixel.y + 0.5}));
    }
  }
}

TEST(Candidates, CellsThatAgreeRaiseTheScoreAndALoneCellLowersIt) {
  const Candidate cell{{10, 10, 40, 40}, 0.4F};
  EXPECT_EQ(merge_overlaps(std::vector(20, cell), 0).at(0).score, cell.score);
  EXPECT_NEAR(merge_overlaps(std::vector(20, cell), 0.5).at(0).score, 0.566, 0.001);
  EXPECT_NEAR(merge_overlaps({cell}, 0.5).at(0).score, 0.267, 0.001);
}

TEST(NetworkSize, FollowsTheLongSideExceptForPanoramas) {
  EXPECT_EQ(network_size({1280, 720}, 640), cv::Size(640, 360));
  EXPECT_EQ(network_size({30, 40}, 640), cv::Size(480, 640));
  EXPECT_EQ(network_size({6400, 640}, 640), cv::Size(3200, 320));
  EXPECT_EQ(network_size({1, 900}, 640), cv::Size(1, 900));
}

TEST(Tiles, HoldEverySmallFruitWhole) {
  Random random{3};
  for (int round = 0; round < 300; ++round) {
    const cv::Size size(1 + random.index(9000), 1 + random.index(9000));
    const double scale = random.uniform(0.2, 1);
    const std::vector<cv::Rect> tiles = plan_tiles(size, scale);
    const int side = cvCeil((kLargestTiledFruit + 16) / scale);
    const cv::Rect image({}, size);
    const cv::Rect fruit =
        cv::Rect(random.index(size.width), random.index(size.height), side, side) & image;
    EXPECT_TRUE(std::ranges::any_of(tiles, [&](cv::Rect tile) { return (tile & fruit) == fruit; }));
    for (const cv::Rect& tile : tiles) EXPECT_EQ((tile & image).size(), tiles[0].size());
  }
}

TEST_F(DetectorTest, ALargePhotoKeepsItsSmallFruitAndCountsEachOnce) {
  cv::Mat large;
  cv::repeat(scene.image, 4, 7, large);
  EXPECT_EQ(Detector(model, {}).detect(large).size(), 280);
}

TEST_F(DetectorTest, SmallFruitAreFoundInAPhotoThatShowsLargeOnesToo) {
  cv::Mat photo;
  cv::repeat(scene.image, 12, 10, photo);
  cv::Mat near = photo(cv::Rect({}, scene.image.size() * 4));
  cv::resize(scene.image, near, near.size(), 0, 0, cv::INTER_CUBIC);
  EXPECT_NEAR(static_cast<double>(Detector(model, {}).detect(photo).size()), 1050, 10);
}

TEST_F(DetectorTest, AFrameIsAnalysedAtOneSizeUnlessTilesAreAskedFor) {
  cv::Mat frame;
  cv::repeat(scene.image, 3, 3, frame);
  const auto scores = [&](const std::optional<std::string>& tiles, Capture capture) {
    double sum = 0;
    for (const Detection& fruit : Detector(model, {.tiles = tiles}).detect(frame, capture))
      sum += fruit.score;
    return sum;
  };
  EXPECT_EQ(scores({}, Capture::kFrame), scores("off", Capture::kPhoto));
  EXPECT_EQ(scores("auto", Capture::kFrame), scores({}, Capture::kPhoto));
  EXPECT_GT(scores({}, Capture::kPhoto), scores({}, Capture::kFrame));
}

TEST_F(DetectorTest, AFruitThatFillsHalfThePictureIsFoundOnce) {
  const Scene one = draw_scene({640, 360}, 1, random);
  const Box& box = one.labels.instances.at(0).box;
  cv::Mat close;
  cv::getRectSubPix(one.image, cv::Size(cv::Size2d(2 * box.width, 2 * box.height)), box.centre(),
                    close);
  cv::resize(close, close, {800, 800}, 0, 0, cv::INTER_CUBIC);
  for (const char* name : {"fast", "accurate"}) {
    const std::vector<Detection> fruit = Detector(load_model(name).model, {}).detect(close);
    ASSERT_EQ(fruit.size(), 1) << name;
    EXPECT_GT(iou(Box::of(fruit[0].mask.bounds()), Box{200, 200, 400, 400}), 0.85) << name;
  }
}

TEST_F(DetectorTest, FindsAndGradesFruitAtEveryPrecision) {
  for (const char* precision : {"int8", "bf16", "f32"}) {
    auto fruit = Detector(model, {.precision = precision}).detect(scene.image);
    Grader(model.classes, "colour").grade(scene.image, fruit);
    EXPECT_EQ(tally(scene, fruit), (Tally{10, 0, 0})) << precision;
    EXPECT_EQ(std::ranges::count(fruit, true, &Detection::ripe), 5);
  }
}

TEST_F(DetectorTest, TheCountHasNoCap) {
  const Scene crowded = draw_scene({1280, 960}, 250, random);
  EXPECT_GE(tally(crowded, Detector(model, {.size = 1280}).detect(crowded.image)).tp, 240);
  EXPECT_EQ(Detector(model, {.max_detections = 3}).detect(scene.image).size(), 3);
}

TEST_F(DetectorTest, AHigherCutOnlyRemovesFruit) {
  std::vector<Detection> low = Detector(model, {.min_score = 0.05}).detect(scene.image);
  const double cut = low.at(5).score;
  std::erase_if(low, [&](const Detection& fruit) { return fruit.score < cut; });
  EXPECT_TRUE(std::ranges::equal(Detector(model, {.min_score = cut}).detect(scene.image), low, {},
                                 &Detection::mask, &Detection::mask));
}

TEST_F(DetectorTest, AnySizeWorksAndMasksHaveIt) {
  const Detector detector(model, {});
  for (const cv::Size size :
       {cv::Size(1, 1), {3000, 2}, {7, 900}, {33, 65}, {640, 640}, {65'500, 3}}) {
    EXPECT_THAT(detector.detect(plain_image(size)), IsEmpty()) << size;
  }
  cv::Mat large;
  cv::resize(scene.image, large, {3001, 1687});
  const auto fruit = detector.detect(large);
  ASSERT_EQ(fruit.size(), 10);
  EXPECT_EQ(fruit[0].mask.image_size(), large.size());
}

TEST_F(DetectorTest, AGreyImageHasFruitButNoRipeness) {
  cv::Mat grey;
  cv::cvtColor(scene.image, grey, cv::COLOR_RGB2GRAY);
  cv::cvtColor(grey, grey, cv::COLOR_GRAY2RGB);
  auto fruit = Detector(model, {}).detect(grey);
  Grader(model.classes, {}).grade(grey, fruit);
  ASSERT_GE(tally(scene, fruit).tp, 5);
  EXPECT_EQ(fruit[0].red_fraction, std::nullopt);
  EXPECT_EQ(fruit[0].ripe, std::nullopt);
}

TEST_F(DetectorTest, ResultsDependOnNeitherThreadsNorEarlierImages) {
  const Detector detector(model, {});
  const std::vector<Detection> wanted = detector.detect(scene.image);
  std::vector<std::vector<Detection>> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::vector<Detection>& result : results) {
      threads.emplace_back([&] {
        std::ignore = detector.detect(plain_image({640, 384}, {255, 0, 0}));
        result = detector.detect(scene.image);
      });
    }
  }
  for (const std::vector<Detection>& result : results) {
    EXPECT_TRUE(std::ranges::equal(result, wanted, {}, &Detection::mask, &Detection::mask));
    EXPECT_TRUE(std::ranges::equal(result, wanted, {}, &Detection::score, &Detection::score));
  }
}

TEST_F(DetectorTest, NoReferenceKernelIsInTheHotPath) {
  for (const Precision precision : {Precision::kAuto, Precision::kF32}) {
    EXPECT_THAT(Engine(model.image_graph, model.weights, model.ranges, {precision})
                    .kernel_names({640, 384}),
                Not(Contains(HasSubstr("ref"))));
    EXPECT_THAT(
        Engine(model.mask_graph, model.weights, model.ranges, {precision}).kernel_names({28, 28}),
        Not(Contains(HasSubstr("ref"))));
  }
}

}  // namespace
}  // namespace lyco

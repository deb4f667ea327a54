#include "lyco/train/train.h"

#include <opencv2/imgproc.hpp>

#include "lyco/labels/writer.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"
#include "lyco/train/assign.h"
#include "lyco/train/augment.h"
#include "lyco/train/checkpoint.h"
#include "lyco/train/learner.h"
#include "lyco/train/setup.h"

namespace lyco {
namespace {

/// Stops a run after so many steps, with nothing more saved than a kill would leave.
struct Interruption : Progress {
  int steps_left = 0;

  void advance(double /*fraction*/, const std::string& /*status*/) override {
    if (steps_left-- == 0) throw Error("interrupted");
  }
};

class TrainTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    options = {.train = {put_scenes("train", 8, 1)},
               .val = put_scenes("val", 4, 2),
               .out = at("out"),
               .size = 192,
               .iterations = 2};
  }

  void interrupt_after(int steps) const {
    Interruption interruption;
    interruption.steps_left = steps;
    EXPECT_THAT([&] { train(options, interruption); }, FailsWith("interrupted"));
  }

  /// Replaces the training labels by ones in which every instance has been changed.
  void change_labels(const std::function<void(Instance&)>& change) {
    Labels labels = read_labels(options.train[0], {}, progress);
    for (LabelledImage& image : labels.images) std::ranges::for_each(image.instances, change);
    options.train = {at("changed.json")};
    write_labels(labels, LabelFormat::kCoco, options.train[0], progress);
  }

  TrainOptions options;
};

TEST_F(TrainTest, LearnsSimulatedFruitFromRandomWeights) {
  options.architecture = "fast";
  options.iterations = 80;
  const TrainResult result = train(options, progress);
  EXPECT_GT(result.after.value_or(Figures()).ap50, 0.9);
  EXPECT_GT(result.after.value_or(Figures()).class_ap, 0.5);
  EXPECT_THAT(progress.notes, Contains(HasSubstr("Expected duration")));

  const Model model = load_model(result.model).model;
  EXPECT_EQ(model.classes, (std::vector<FruitClass>{{"green", false}, {"red", true}}));
  EXPECT_EQ(model.min_score, result.after.value_or(Figures()).min_score);
  EXPECT_THAT(read_file(result.report), HasSubstr("Training losses"));
  EXPECT_FALSE(fs::exists(at("out/checkpoint.safetensors")));
}

TEST_F(TrainTest, AResumedRunEndsWithTheSameWeights) {
  options.iterations = 10;
  const std::string whole = read_file(train(options, progress).model);
  options.out = at("resumed");
  interrupt_after(5);
  EXPECT_TRUE(read_file(train(options, progress).model) == whole);
  EXPECT_THAT(progress.notes, Contains("Resuming after step 5."));
}

TEST_F(TrainTest, SavedWorkIsReplacedOnlyWithOverwrite) {
  interrupt_after(1);
  options.seed = 1;
  EXPECT_THAT([&] { train(options, progress); }, FailsWith("other labels, images or settings"));
  options.overwrite = true;
  EXPECT_TRUE(fs::exists(train(options, progress).model));
  options.overwrite = false;
  EXPECT_THAT([&] { train(options, progress); }, FailsWith("already holds a trained model"));
}

TEST_F(TrainTest, ANonFiniteLossStopsAndKeepsTheCheckpoint) {
  interrupt_after(1);
  const fs::path path = at("out/checkpoint.safetensors");
  Checkpoint checkpoint = load_checkpoint(path);
  checkpoint.tensors.at("weights/head.boxes.bias").values[0] = NAN;
  save_checkpoint(path, checkpoint);
  const std::string before = read_file(path);
  EXPECT_THAT([&] { train(options, progress); },
              FailsWith("not finite at step 2", "checkpoint is kept"));
  EXPECT_TRUE(read_file(path) == before);
  EXPECT_FALSE(fs::exists(at("out/model.safetensors")));
}

TEST_F(TrainTest, BoxesTrainTheDetectorAndLeaveTheMaskHeadAlone) {
  change_labels([](Instance& instance) { instance.mask.reset(); });
  const Model before = load_model("fast").model;
  const Model after = load_model(train(options, progress).model).model;
  EXPECT_FALSE(after.weights.at("head.boxes.weight") == before.weights.at("head.boxes.weight"));
  for (const auto& [name, shape] : weight_shapes(after.mask_graph)) {
    EXPECT_TRUE(after.weights.at(name) == before.weights.at(name)) << name;
  }
}

TEST_F(TrainTest, NeverTrainsOnNothing) {
  change_labels([](Instance& instance) { instance.crowd = true; });
  EXPECT_THAT([&] { train(options, progress); },
              FailsWith("no fruit to learn from", "--crowd-as-fruit"));
}

TEST_F(TrainTest, SetsImagesAsideWithoutVal) {
  options.val.clear();
  EXPECT_TRUE(train(options, progress).before.has_value());
  EXPECT_THAT(progress.notes, Contains(HasSubstr("Setting aside 1 of 8 images")));
}

TEST_F(TrainTest, WarnsOfValidationImagesThatAreTrainedOn) {
  options.val = options.train[0];
  set_up(options, progress);
  EXPECT_THAT(progress.warnings, ElementsAre(HasSubstr("8 of the validation images")));
}

TEST_F(TrainTest, ABatchWithoutFruitTrainsTheScoreAlone) {
  std::vector<Labels> sets{read_labels(options.train[0], {}, progress)};
  std::erase_if(sets[0].images,
                [](const LabelledImage& image) { return !image.instances.empty(); });
  const Dataset data(sets, {.size = 192});
  const LossValues losses = Learner(load_model("fast").model, data, {}).step(1, 0);
  EXPECT_THAT(losses, ElementsAre(testing::Gt(0), 0, 0, 0));
}

TEST_F(TrainTest, Bf16GivesAboutTheSameLosses) {
  const std::vector<Labels> sets{read_labels(options.train[0], {}, progress)};
  const Dataset data(sets, {.size = 192});
  const Model model = load_model("fast").model;
  const LossValues exact = Learner(model, data, {}).step(1, 0);
  EXPECT_THAT(Learner(model, data, {.bf16 = true}).step(1, 0),
              testing::Pointwise(testing::DoubleNear(0.05), exact));
}

TEST(Augment, TargetsMoveWithThePixels) {
  const Mask disc = fill_ellipse({70, 40, 60, 40}, {200, 160});
  Example example{
      .targets = {{.coverage = disc.patch(), .box = Box::of(disc.bounds()), .outlined = true}}};
  cv::cvtColor(dense(disc), example.image, cv::COLOR_GRAY2RGB);
  Random random{1};
  int seen = 0;
  for (int round = 0; round < 100; ++round) {
    const Example crop = random_crop(example, 128, random);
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
  paste_fruit(donor, donor.targets[0], crop);
  EXPECT_THAT(crop.targets, ElementsAre(testing::Field(&Target::box, Box{10, 15, 10, 20}),
                                        testing::Field(&Target::box, Box{20, 10, 30, 30})));
  EXPECT_EQ(crop.image.at<cv::Vec3b>(20, 20), cv::Vec3b(200, 0, 0));
  EXPECT_EQ(crop.image.at<cv::Vec3b>(20, 19), plain_image({1, 1}).at<cv::Vec3b>(0));
}

TEST(Assign, EveryFruitGetsCellsEvenIfItHoldsNoCentre) {
  const cv::Mat boxes = cv::Mat::zeros(16, 16, CV_32FC(kBoxChannels));
  const std::vector<Target> targets{
      {.box = {5, 5, 5, 5}}, {.box = {40, 40, 60, 60}}, {.box = {0, 80, 30, 30}, .crowd = true}};
  const std::vector<Assignment> cells = assign_cells(boxes, 8, targets);
  EXPECT_EQ(std::ranges::count(cells, 0, &Assignment::target), 1);
  EXPECT_EQ(std::ranges::count(cells, 1, &Assignment::target), 10);
  EXPECT_EQ(cells.size(), 11);
}

}  // namespace
}  // namespace lyco

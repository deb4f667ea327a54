#include <opencv2/imgproc.hpp>

#include "lyco/detect/maskrcnn/segmenter.h"
#include "lyco/io/safetensors.h"
#include "lyco/net/maskrcnn/network.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"
#include "lyco/train/data/views.h"
#include "lyco/train/learner.h"
#include "lyco/train/recipe.h"
#include "lyco/train/setup.h"
#include "lyco/train/train.h"

namespace lyco {
namespace {

class RcnnTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    options = {.train = {put_scenes("train", 3, 1)},
               .out = at("out"),
               .classes = {ClassScheme::kOne},
               .architecture = "maskrcnn-r50",
               .init = kRandomInit,
               .recipe = RecipeName::kPaper,
               .size = 96,
               .iterations = 1};
  }

  TrainOptions options;
};

TEST_F(RcnnTest, ThePapersRecipeTrainsOnEveryImageAndTunesNothing) {
  const auto setup = set_up(options, progress);
  EXPECT_FALSE(setup.val);
  const Dataset data(setup.train, setup.start.model);
  const Recipe recipe = paper_recipe(setup.start.model, 0);
  std::array<int, 3> uses{};
  Random random{1};
  for (int step = 1; step <= 6; ++step) {
    const std::vector<Example> batch = recipe.draw(data, {step, 0}, random);
    ASSERT_EQ(batch.size(), 1);
    for (std::size_t i = 0; i < uses.size(); ++i)
      uses.at(i) += cv::norm(batch[0].image, whole_image(data.at(i)).image) == 0 ? 1 : 0;
  }
  EXPECT_THAT(uses, ElementsAre(2, 2, 2));

  options.val = put_scenes("val", 1, 2);
  const Model model = load_model(train(options, progress).model).model;
  EXPECT_EQ(model.min_score, setup.start.model.min_score);
  const char* kernel = "roi_heads.box_predictor.cls_score.bias";
  EXPECT_NE(model.weights.at(kernel), setup.start.model.weights.at(kernel));

  options.architecture = "fast";
  EXPECT_THROW(set_up(options, progress), UsageError);
}

TEST(PaperRecipe, HasThePapersRatesAndDetectronsSchedule) {
  const Recipe recipe = paper_recipe({.architecture = "maskrcnn-x101"}, 0);
  const auto rate_at = [&](int step) {
    return recipe.update({}, weight_name::kKernel).rate *
           recipe.rate_factor({step, (step - 1.0) / kPaperIterations});
  };
  for (const auto& [step, rate] : {std::pair(1, 0.01 / 3),
                                   {501, 0.01},
                                   {133'000, 0.01},
                                   {134'000, 0.001},
                                   {178'000, 0.0001}}) {
    EXPECT_NEAR(rate_at(step), rate, 1e-9) << step;
  }
  EXPECT_EQ(recipe.update({}, weight_name::kNormScale).rule, Rule::kFrozen);
}

TEST_F(RcnnTest, LearnsAndResumes) {
  const auto setup = set_up(options, progress);
  Model small = make_mask_rcnn({"maskrcnn-r50", 1, 2, 8}, setup.start.model.classes, 0);
  small.size = 192;
  const Dataset data(setup.train, small);
  Learner learner(small, data, {});
  std::vector<double> class_losses;
  for (int step = 1; step <= 8; ++step) class_losses.push_back(learner.step(step, 0.1)[2]);
  EXPECT_LT(class_losses.back(), 0.6 * class_losses.front());

  Learner resumed(small, data, {});
  resumed.restore(learner.save());
  EXPECT_EQ(resumed.step(9, 0.1), learner.step(9, 0.1));
}

/// The figures are torchvision's, for the same weights and picture.
TEST(RcnnSegmenter, FindsWhatTorchvisionFinds) {
  Model model = make_mask_rcnn(kResNets[0], {{"tomato"}}, 0);
  model.weights = decode_safetensors(encode_safetensors({model.weights}, StoredAs::kF16)).tensors;
  // Brings about half of a mask above the cut.
  model.weights.at("roi_heads.mask_predictor.mask_fcn_logits.bias").values[1] = 0.15F;
  cv::Mat_<uchar> values(70, 3 * 110);
  for (auto value = values.begin(); value != values.end(); ++value)
    *value = value.pos().x * value.pos().y / 7 % 256;
  const cv::Mat image = cv::Mat(values).reshape(3);

  RcnnSegmenter network(model, {Precision::kF32});
  const std::vector<Detection> fruit = network.segment(image, {160, 101}, 0.5428, Sizes::kAll);
  ASSERT_EQ(fruit.size(), 2);
  EXPECT_NEAR(fruit[0].score, 0.54423, 1e-4);
  EXPECT_NEAR(static_cast<double>(fruit[0].mask.area()), 253, 2);
  EXPECT_GT(iou(network.find_boxes(0)[0].box, Box::between({15.566, 51.466}, {61.543, 72.412})),
            0.999);
}

TEST(RcnnSample, FollowsItsLimits) {
  const Pyramid pyramid({256, 256});
  Random random{1};
  const std::vector<Target> targets{{.box = {10, 10, 9, 9}, .outlined = true},
                                    {.box = {60, 40, 70, 60}},
                                    {.box = {0, 150, 256, 106}, .crowd = true}};
  std::vector<Box> proposals(600);
  for (Box& box : proposals)
    box = {random.uniform(0, 180), random.uniform(0, 180), random.uniform(40, 80),
           random.uniform(40, 80)};
  const RcnnSample sample{sample_anchors(pyramid, targets, {}, random),
                          sample_regions(proposals, targets, {.regions = 200}, random)};
  EXPECT_EQ(sample.anchors.size(), 256);
  EXPECT_EQ(sample.regions.size(), 200);
  for (const int target : {0, 1}) {  // No anchor overlaps the first by as much as 0.1.
    EXPECT_GT(std::ranges::count(sample.anchors, target, &RcnnSample::Anchor::target), 0);
    EXPECT_GT(std::ranges::count(sample.regions, target, &RcnnSample::Region::target), 0);
  }
  for (const auto& [box, target, with_mask] : sample.regions) {
    EXPECT_EQ(target == 1, iou(box, targets[1].box) >= 0.5);
    EXPECT_EQ(with_mask, target == 0);
    EXPECT_LE(intersection_area(box, targets[2].box), box.area() / 2);
  }
}

TEST(RcnnSample, AMaskTargetHasItsFruitsShareOfTheRegion) {
  Target disc{cv::Mat::zeros(41, 41, CV_8U), {30, 20, 41, 41}};
  cv::circle(disc.coverage, {20, 20}, 20, 255, cv::FILLED);
  const Box region{21.3, 12.8, 70, 60};
  EXPECT_NEAR(cv::mean(mask_target(disc, region, 28, {100, 100}))[0] * region.area(),
              cv::countNonZero(disc.coverage), 3);
}

}  // namespace
}  // namespace lyco

#include "lyco/train/train.h"

#include "lyco/io/installation.h"
#include "lyco/io/json.h"
#include "lyco/io/labels/writer.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"
#include "lyco/train/checkpoint.h"
#include "lyco/train/learner.h"
#include "lyco/train/setup.h"
#include "lyco/train/validation.h"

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
  EXPECT_GT(result.after.value_or(Metrics()).ap50, 0.9);
  EXPECT_GT(result.after.value_or(Metrics()).class_ap, 0.5);
  EXPECT_THAT(progress.notes, Contains(HasSubstr("Expected duration")));

  const Model model = load_model(result.model).model;
  EXPECT_EQ(model.classes, (std::vector<FruitClass>{{"green", false}, {"red", true}}));
  EXPECT_EQ(model.min_score, result.after.value_or(Metrics()).min_score);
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

TEST_F(TrainTest, ACheckpointGivesItsWeightsToInit) {
  change_labels([](Instance& instance) { instance.mask.reset(); });  // So that it outlines them.
  for (const char* name : {"fast", "accurate"}) {
    options.init = name;
    options.out = at(name);
    interrupt_after(1);
    options.init = options.out / "checkpoint.safetensors";
    const Tensors stored = load_checkpoint(options.init).tensors;
    const Model model = set_up(options, progress).start.model;
    EXPECT_EQ(model.architecture, name);
    for (const auto& [key, tensor] : model.weights)
      EXPECT_TRUE(tensor == stored.at("average/" + key)) << key;
  }
}

TEST_F(TrainTest, TheFirstReleasesModelsAndCheckpointsGiveTheirWeightsToInit) {
  Labels labels = read_labels(options.val, {}, progress);
  rename_classes(labels, {{"red", "fully_ripened"}});
  use_classes(labels, {"green", "half_ripened", "fully_ripened"});
  options.train = {options.val = at("stages.json")};
  write_labels(labels, LabelFormat::kCoco, options.val, progress);
  for (const std::string name : {"fast", "accurate"}) {
    const fs::path file = at(name + ".safetensors");
    const std::string command =
        fmt::format("git -C '{}' show b43b188:models/{}.safetensors >'{}' 2>/dev/null",
                    installation_folder().string(), name, file.string());
    // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe)
    if (std::system(command.c_str()) != 0) GTEST_SKIP() << "needs the project's git history";
    const Model released = load_model(file).model;
    EXPECT_EQ(released.architecture, name);
    EXPECT_GT(validate(released, labels, ScoreCut::kTheModels, Device::kCpu).ap50, 0.5);

    // A checkpoint of that release has the model's tensors under this prefix.
    Checkpoint checkpoint;
    for (const auto& [key, tensor] : released.weights)
      checkpoint.tensors["weights/" + key] = tensor;
    options.init = at("checkpoint.safetensors");
    save_checkpoint(options.init, checkpoint);
    const Tensors started = set_up(options, progress).start.model.weights;
    for (const auto& [key, tensor] : released.weights) {
      EXPECT_TRUE(started.contains(key) && started.at(key) == tensor) << name << ": " << key;
    }
  }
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

TEST_F(TrainTest, TheStartingModelOutlinesBoxes) {
  const Labels outlined = read_labels(options.train[0], {}, progress);
  change_labels([](Instance& instance) { instance.mask.reset(); });
  const Labels completed = set_up(options, progress).train[0];
  ASSERT_EQ(completed.fruit_count(), outlined.fruit_count());
  double overlap = 0;
  for (std::size_t i = 0; const LabelledImage& image : completed.images) {
    for (std::size_t j = 0; const Instance& truth : outlined.images[i++].instances) {
      overlap += iou(image.instances[j++].mask.value_or(Mask()), truth.mask.value_or(Mask()));
    }
  }
  EXPECT_GT(overlap, 0.7 * static_cast<double>(outlined.fruit_count()));
}

TEST_F(TrainTest, WhatATeacherDisputesIsNotLearnt) {
  change_labels([](Instance& instance) { instance = Instance::of(Box{0, 0, 3, 3}); });
  options.teacher = "fast";
  const Labels completed = set_up(options, progress).train[0];
  EXPECT_EQ(completed.fruit_count(), 0);
  const auto was_found = testing::Field(&Instance::mask, testing::Ne(std::nullopt));
  EXPECT_THAT(completed.images,
              Contains(testing::Field(&LabelledImage::instances, Contains(was_found))));
}

TEST_F(TrainTest, AnUngradedClassTeachesNoRipeness) {
  options.ungraded_classes = {"green"};
  const lyco::Setup setup = set_up(options, progress);
  EXPECT_THAT(setup.start.model.classes, ElementsAre(FruitClass{"red", true}));
  const Dataset data(setup.train, setup.start.model);
  for (std::size_t i = 0; i < data.size(); ++i) {
    for (std::size_t j = 0; const Target& target : data.at(i).targets) {
      const int labelled = setup.train[0].images[i].instances[j++].class_index;
      EXPECT_EQ(target.class_shows, setup.train[0].classes[labelled] == "red");
    }
  }
  options.ungraded_classes = {"blue"};
  EXPECT_THAT([&] { set_up(options, progress); }, FailsWith("--ungraded-classes", "green, red"));
}

TEST_F(TrainTest, SharesSayHowOftenEachSetIsDrawn) {
  std::vector sets(2, read_labels(options.train[0], {}, progress));
  std::erase_if(sets[0].images, [](const auto& image) { return !image.instances.empty(); });
  std::erase_if(sets[1].images, [](const auto& image) { return image.instances.empty(); });
  const Dataset data(sets, {.size = 64}, std::array{3.0, 1.0});
  Random random{1};
  int bare = 0;
  for (int i = 0; i < 1000; ++i) bare += data.draw(random).targets.empty() ? 1 : 0;
  EXPECT_NEAR(bare, 750, 50);
}

TEST_F(TrainTest, AccurateFineTunesAndKeepsItsFirstStage) {
  options.init = "accurate";
  const Model before = load_model("accurate").model;
  const Model after = load_model(train(options, progress).model).model;
  for (const auto& [name, learns] : {std::pair("backbone.body.layer1.0.conv1.weight", false),
                                     {"backbone.body.layer1.0.conv1.norm.running_mean", false},
                                     {"backbone.body.layer2.0.conv1.weight", true}}) {
    EXPECT_EQ(after.weights.at(name) == before.weights.at(name), !learns) << name;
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

TEST_F(TrainTest, OneValidationPhotoDoesNotMoveTheScoreCut) {
  options.val.clear();
  const Model tuned = load_model(train(options, progress).model).model;
  EXPECT_EQ(tuned.min_score, load_model("fast").model.min_score);
  EXPECT_THAT(progress.notes, Contains(HasSubstr("no evidence for another in 1 validation image")));
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(TrainTest, AModelIsNotMeasuredAgainstItsOwnProposals) {
  options.size.reset();
  ASSERT_EQ(run_lyco(at(""), "detect train --out found").status, 0);
  for (const char* format : {"labelme", "yolo"}) {  // The second keeps no scores.
    run_lyco(at(""), fmt::format("data convert found/detections.json --to {0} --out {0}", format));
    options.train = {at(format)};
    options.val = at(format);
    options.overwrite = true;
    progress.warnings.clear();
    const TrainResult result = train(options, progress);
    EXPECT_FALSE(result.before) << format;
    EXPECT_EQ(load_model(result.model).model.min_score, load_model("fast").model.min_score);
    EXPECT_THAT(progress.warnings, Contains(HasSubstr("own proposals")));
    EXPECT_THAT(read_file(result.report), HasSubstr("own proposals"));
  }
}

TEST_F(TrainTest, AYoloSetTrainsOnItsTrainSplitAndValidatesOnItsVal) {
  for (const auto& [split, count] :
       {std::pair<fs::path, int>("train", 3), {"valid", 2}, {"test", 1}}) {
    const Labels labels = read_labels(put_scenes("scenes" / split, count, count), {}, progress);
    write_labels(labels, LabelFormat::kYolo, at("set" / split), progress);
  }
  options.train = {put(
      "set/data.yaml",
      "train: ../train/images\nval: ../valid/images\ntest: ../test/images\nnames: [green, red]")};
  const auto counts = [&] {
    const lyco::Setup setup = set_up(options, progress);
    return std::array{setup.train[0].images.size(), setup.val.value_or(Labels()).images.size()};
  };
  EXPECT_THAT(counts(), ElementsAre(3, 4));
  options.val.clear();
  EXPECT_THAT(counts(), ElementsAre(3, 2));
  options.train = {at("set/train")};  // Its val split is its train split.
  EXPECT_THAT(counts(), ElementsAre(2, 1));
  EXPECT_THAT(progress.warnings, IsEmpty());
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
  const Model model = load_model("fast").model;
  const Dataset data(sets, {.classes = model.classes, .size = 192});
  const LossValues exact = Learner(model, data, {}).step(1, 0);
  EXPECT_THAT(Learner(model, data, {.bf16 = true}).step(1, 0),
              testing::Pointwise(testing::DoubleNear(0.05), exact));
}

TEST_F(TrainTest, ColourGradesFruitWhoseClassSaysNothing) {
  const Labels truth = read_labels(options.train[0], {}, progress);
  options.classes.renames = {{"green", "fruit"}, {"red", "fruit"}};
  options.graded_by_colour = {"fruit"};
  const lyco::Setup setup = set_up(options, progress);
  EXPECT_EQ(setup.start.model.classes, load_model("fast").model.classes);
  for (std::size_t i = 0; const LabelledImage& image : setup.train[0].images) {
    for (std::size_t j = 0; const Instance& fruit : truth.images[i++].instances) {
      EXPECT_EQ(setup.train[0].classes[image.instances[j++].class_index],
                truth.classes[fruit.class_index] == "red" ? "fully_ripened" : "green");
    }
  }
}

TEST_F(TrainTest, OnlyTheFullRecipeMovesATrainedModelsBatchNorm) {
  const std::string name = "stage1.down.norm.running_mean";
  const Tensor before = load_model("fast").model.weights.at(name);
  EXPECT_TRUE(load_model(train(options, progress).model).model.weights.at(name) == before);
  options.recipe = RecipeName::kFull;
  options.overwrite = true;
  EXPECT_FALSE(load_model(train(options, progress).model).model.weights.at(name) == before);
}

TEST_F(TrainTest, TheRecordCountsTheImages) {
  train(options, progress);
  const Json record = Json::parse(read_file(at("out/run.json")));
  EXPECT_EQ(record.at("train_images"), 8);
  EXPECT_EQ(record.at("val_images"), 4);
}

}  // namespace
}  // namespace lyco

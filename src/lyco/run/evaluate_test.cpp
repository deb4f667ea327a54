#include "lyco/run/evaluate.h"

#include "lyco/eval/align.h"
#include "lyco/io/encoding.h"
#include "lyco/io/rle.h"
#include "lyco/report/label_stats.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

using testing::DoubleNear;
using testing::Optional;

// What pycocotools gives for the public data.
constexpr std::array kSegmFigures{0.319545275858, 0.562288397252, 0.298926534121, 0.387374031600,
                                  0.310182724034, 0.326933907101, 0.268229722571, 0.415448681149,
                                  0.416839499220, 0.469449862275, 0.376759226662, 0.381471509972};
constexpr std::array kBboxFigures{0.504580698725, 0.696972724730, 0.572981666990, 0.585625720941,
                                  0.519399694804, 0.501397898635, 0.386812779646, 0.593679576284,
                                  0.595352982878, 0.639810962611, 0.566420597899, 0.564290598291};
constexpr const char* kLaboroMasksSha256 =
    "4ba8668cd27e68adae6394e3479f705158ee49b52dee4ff47dfa271b5d11d6ff";

const cv::Size kSize(400, 400);

Instance square(double x, double y, double side, std::optional<double> score = {},
                int class_index = 0) {
  Instance instance = Instance::of(box_mask(kSize, {x, y, side, side}));
  instance.score = score;
  instance.class_index = class_index;
  return instance;
}

Labels one_image(std::vector<Instance> instances,
                 std::vector<std::string> classes = {"green", "red"}) {
  return {.classes = std::move(classes),
          .images = {{.name = "a.jpg", .size = kSize, .instances = std::move(instances)}}};
}

class EvalTest : public FolderTest {
 protected:
  Scores scores_of(Labels truth, Labels found, double min_score = 0,
                   const ClassOptions& classes = {}) {
    align_images(truth, found, progress);
    align_classes(truth, found, classes, progress);
    return score(truth, found, min_score);
  }
};

TEST_F(EvalTest, AllFiguresEqualPycocotools) {
  LYCO_NEEDS_DATA("formats/coco-eval");
  for (const auto& [kind, wanted] : {std::pair("segm", kSegmFigures), {"bbox", kBboxFigures}}) {
    const Scores scores =
        evaluate({.truth = public_data("formats/coco-eval/instances_val2014_100.json"),
                  .predictions = public_data(fmt::format(
                      "formats/coco-eval/instances_val2014_fake{}100_results.json", kind))},
                 progress);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      EXPECT_THAT(scores.best_coco().figures.at(i), Optional(DoubleNear(wanted.at(i), 1e-9)))
          << kind << i;
    }
  }
}

TEST_F(EvalTest, PolygonMasksEqualPycocotools) {
  LYCO_NEEDS_DATA("laboro");
  std::string all;
  for (const char* name : {"laboro/train.json", "laboro/val.json"}) {
    const Labels labels = read_labels(public_data(name), {}, progress);
    for (const LabelledImage& image : labels.images) {
      for (const Instance& instance : image.instances) {
        all += encode_rle(instance.mask.value_or(Mask()));
      }
    }
  }
  EXPECT_EQ(sha256_hex(all), kLaboroMasksSha256);
}

TEST_F(EvalTest, PairsOneToOneByFallingScore) {
  // The second detection fits better, but the first has taken the fruit. Its IoU is 0.6.
  const Scores scores = scores_of(one_image({square(0, 0, 40), square(100, 100, 40)}),
                                  one_image({square(0, 0, 40, 0.5), square(10, 0, 40, 0.9)}));
  EXPECT_EQ(scores.matches[1].all.tally, (Tally{1, 1, 1}));
  EXPECT_THAT(scores.best_coco().ap50(), Optional(DoubleNear(51.0 / 101, 1e-12)));
  EXPECT_THAT(scores.best_coco().figures[2], Optional(DoubleNear(25.5 / 101, 1e-12)));
}

TEST_F(EvalTest, TheCutChangesMatchesButNotAp) {
  const Scores scores =
      scores_of(one_image({square(0, 0, 40)}), one_image({square(0, 0, 40, 0.3)}), 0.5);
  EXPECT_EQ(scores.matches[1].all.tally, (Tally{0, 0, 1}));
  EXPECT_EQ(scores.best_coco().ap(), 1);
  EXPECT_EQ(scores.counts.bias, -1);
}

TEST_F(EvalTest, MoreThanAHundredFruitAreAllScored) {
  std::vector<Instance> fruit(300);
  for (int i = 0; i < 300; ++i) {
    const auto [row, column] = std::div(i, 20);
    fruit[i] = square(20 * column, 20 * row, 15, 0.9);
  }
  const Scores scores = scores_of(one_image(fruit), one_image(fruit));
  EXPECT_EQ(scores.matches[2].all.tally, (Tally{300, 0, 0}));
  EXPECT_EQ(scores.best_coco().ap(), 1);
}

TEST_F(EvalTest, AnAnnotationWithIdZeroMatchesAndAnEmptyListIsScored) {
  const fs::path truth = put(
      "t.json",
      R"({"images": [{"id": 0, "width": 50, "height": 50}], "categories": [{"id": 0, "name": "t"}],
      "annotations": [{"id": 0, "image_id": 0, "category_id": 0, "bbox": [1,1,9,9]}]})");
  const fs::path one =
      put("one.json", R"([{"image_id": 0, "category_id": 0, "bbox": [1,1,9,9], "score": 0.7}])");
  EXPECT_EQ(evaluate({.truth = truth, .predictions = one}, progress).bbox.ap(), 1);
  EXPECT_THAT(progress.warnings, ElementsAre(HasSubstr("--min-score 0.05")));

  const Scores none =
      evaluate({.truth = truth, .predictions = put("none.json", "[]"), .out = at("out")}, progress);
  EXPECT_EQ(none.bbox.ap(), 0);
  EXPECT_EQ(none.matches[1].all.tally.precision(), std::nullopt);
  EXPECT_THAT(read_file(at("out/scores.json")), HasSubstr("\"precision\": null"));
  EXPECT_THAT(read_file(at("out/report.html")), HasSubstr("<td>NA</td>"));
}

TEST_F(EvalTest, AClassWithoutTruthIsLeftOutOfApButShowsItsFalseAlarms) {
  const Scores scores = scores_of(one_image({square(0, 0, 40)}, {"green"}),
                                  one_image({square(0, 0, 40, 0.9), square(99, 0, 40, 0.95, 1)}));
  EXPECT_EQ(scores.best_coco().ap(), 1);
  EXPECT_EQ(scores.best_coco().classes[1].ap, std::nullopt);
  EXPECT_EQ(scores.matches[1].by_class[1], (Tally{0, 1, 0}));
}

TEST_F(EvalTest, ACrowdAbsorbsAnyNumberButOrdinaryTruthWins) {
  Instance crowd = square(0, 0, 200);
  crowd.crowd = true;
  const Scores scores = scores_of(
      one_image({square(10, 10, 40), crowd}),
      one_image({square(14, 10, 40, 0.9), square(90, 90, 30, 0.8), square(140, 140, 30, 0.7)}));
  EXPECT_EQ(scores.matches[1].all.tally, (Tally{1, 0, 0}));
  EXPECT_EQ(scores.counts.counted, 1);
}

TEST_F(EvalTest, NearFruitIgnoreWhatIsSmallAndTheClass) {
  // Near is 20 pixels or more here.
  const Scores scores = scores_of(
      one_image({square(0, 0, 20), square(50, 0, 19), square(100, 0, 19), square(150, 0, 30)}),
      one_image({square(0, 0, 20, 0.9, 1), square(50, 0, 21, 0.9), square(0, 99, 19, 0.9),
                 square(50, 99, 20, 0.9)}));
  EXPECT_EQ(scores.near.tally, (Tally{1, 1, 1}));
  EXPECT_EQ(scores.confusion, (std::vector<std::vector<int>>{{1, 1, 2}, {0, 0, 0}, {2, 0, 0}}));
}

TEST_F(EvalTest, CamerasAddUpAndIntervalsHoldTheFigure) {
  Labels truth = one_image({});
  Labels found = one_image({});
  truth.images.clear();
  found.images.clear();
  for (int i = 0; i < 100; ++i) {
    truth.images.push_back({.name = fmt::format("val/{}.jpg", i),
                            .size = kSize,
                            .camera = i < 40 ? "low" : "high",
                            .instances = {square(0, 0, 40)}});
    found.images.push_back({.name = fmt::format("{}.jpg", 99 - i),
                            .size = kSize,
                            .instances = {square(i < 50 ? 0 : 99, 0, 40, 0.9)}});
  }
  const Scores scores = scores_of(truth, found);
  EXPECT_EQ(scores.matches[1].by_camera,
            (std::map<std::string, Tally>{{"low", {0, 40, 40}}, {"high", {50, 10, 10}}}));
  // A share of 0.5 among 100 has a standard error of 0.05.
  const Interval interval = scores.matches[1].all.f1.value_or(Interval());
  EXPECT_NEAR(interval.low, 0.402, 0.015);
  EXPECT_NEAR(interval.high, 0.598, 0.015);
  EXPECT_THAT(label_stats(truth).header, ElementsAre("", "camera high", "camera low", "total"));
  EXPECT_THAT(label_stats(truth).rows[0], ElementsAre("green", "60", "40", "100"));
}

TEST_F(EvalTest, OtherClassNamesAreRefusedUntilMapped) {
  const Labels truth = one_image({square(0, 0, 40)}, {"unripe"});
  const Labels found = one_image({square(0, 0, 40, 0.9)});
  EXPECT_THAT([&] { scores_of(truth, found); }, FailsWith("--class-map"));
  EXPECT_EQ(scores_of(truth, found, 0, {.renames = {{"green", "unripe"}}}).bbox.ap(), 1);
  EXPECT_EQ(scores_of(truth, found, 0, {.scheme = ClassScheme::kOne}).bbox.ap(), 1);
}

TEST_F(EvalTest, ImagesAreMatchedByNameOrRefused) {
  const auto named = [](const std::vector<std::string>& names) {
    Labels labels{.classes = {"t"}};
    for (const std::string& name : names) {
      labels.images.push_back({.name = name, .size = kSize, .instances = {square(0, 0, 40)}});
    }
    return labels;
  };
  EXPECT_THAT([&] { scores_of(named({"val/a.jpg"}), named({"train/a.jpg"})); },
              FailsWith("none of the labelled"));
  EXPECT_THAT([&] { scores_of(named({"x/a.jpg", "y/a.jpg"}), named({"a.jpg"})); },
              FailsWith("could be"));
  EXPECT_EQ(scores_of(named({"a.jpg", "x/a.jpg"}), named({"x/a.jpg"})).matches[1].all.tally,
            (Tally{1, 0, 1}));
  EXPECT_THAT(progress.warnings, ElementsAre(HasSubstr("count as missed")));
  Labels smaller = named({"a.jpg"});
  smaller.images[0].size = {200, 200};
  EXPECT_THAT([&] { scores_of(named({"a.jpg"}), smaller); }, FailsWith("200x200", "400x400"));
}

/// Scores files, in which each of two images has one fruit of its own class.
class ResultsTest : public FolderTest {
 protected:
  fs::path coco_truth(const char* first, const char* second) const {
    return put("truth.json", fmt::format(R"({{"images": [
        {{"id": 1, "file_name": "{}", "width": 200, "height": 100}},
        {{"id": 2, "file_name": "{}", "width": 200, "height": 100}}],
        "categories": [{{"id": 1, "name": "green"}}, {{"id": 2, "name": "red"}}], "annotations": [
        {{"image_id": 1, "category_id": 1, "bbox": [30,30,40,40]}},
        {{"image_id": 2, "category_id": 2, "bbox": [130,30,40,40]}}]}})",
                                         first, second));
  }

  fs::path yolo_truth() const {
    for (const auto& [name, line] :
         {std::pair<std::string, std::string>("val/002", "0 0.25 0.5 0.2 0.4"),
          {"val/b", "1 0.75 0.5 0.2 0.4"},
          {"train/c", "0 0.5 0.5 0.2 0.4"}}) {
      put_image("set/images/" + name + ".jpg", plain_image({200, 100}));
      put("set/labels/" + name + ".txt", line);
    }
    return put("set/data.yaml", "train: images/train\nval: images/val\nnames: [green, red]");
  }

  /// Of two results that have those fruit's boxes, and these fields.
  std::optional<double> f1_of(const fs::path& truth, const char* left, const char* right) {
    return f1_of(truth,
                 put("found.json", fmt::format(R"([{{{}, "score": 0.9, "bbox": [30,30,40,40]}},
        {{{}, "score": 0.9, "bbox": [130,30,40,40]}}])",
                                               left, right)));
  }
  std::optional<double> f1_of(const fs::path& truth, const fs::path& found,
                              const ReadOptions& read = {}) {
    return evaluate({.truth = truth, .predictions = found, .read = read}, progress)
        .matches[1]
        .all.tally.f1();
  }
};

TEST_F(ResultsTest, NamesWinOverIdsThatContradictThem) {
  const fs::path truth = coco_truth("2.jpg", "1.jpg");
  EXPECT_EQ(f1_of(truth, R"("image_id": 2, "file_name": "2.jpg", "category_id": 1)",
                  R"("image_id": 1, "file_name": "1.jpg", "category_id": 2)"),
            1);
  EXPECT_EQ(f1_of(truth, R"("image_id": 1, "category_id": 2, "category_name": "green")",
                  R"("image_id": 2, "category_id": 1, "category_name": "red")"),
            1);
  EXPECT_EQ(
      f1_of(truth, R"("image_id": 1, "category_id": 1)", R"("image_id": 2, "category_id": 2)"), 1);
  EXPECT_THAT(
      [&] {
        f1_of(truth, R"("image_id": 1, "category_id": 1, "category_name": "ripe")",
              R"("image_id": 2, "category_id": 2, "category_name": "unripe")");
      },
      FailsWith("--class-map"));
  EXPECT_EQ(f1_of(coco_truth("IMG_2.jpg", "IMG_1.jpg"), R"("image_id": "IMG_2", "category_id": 1)",
                  R"("image_id": "IMG_1", "category_id": 2)"),
            1);
}

TEST_F(ResultsTest, UltralyticsResultsAreScoredOnTheValSplit) {
  const fs::path truth = yolo_truth();
  EXPECT_EQ(f1_of(truth, R"("image_id": 2, "file_name": "002.jpg", "category_id": 1)",
                  R"("image_id": "b", "file_name": "b.jpg", "category_id": 2)"),
            1);
  EXPECT_EQ(
      f1_of(truth, R"("image_id": 2, "category_id": 0)", R"("image_id": "b", "category_id": 1)"),
      1);
  EXPECT_EQ(f1_of(truth, at("found.json"), {.subset = Subset::kAll}), 0.8);
  EXPECT_THAT(
      [&] {
        f1_of(truth, R"("image_id": 2, "category_id": 1)", R"("image_id": "b", "category_id": 1)");
      },
      FailsWith("from 0 or 1"));

  put("set/runs/detect/predict/labels/002.txt", "0 0.25 0.5 0.2 0.4 0.06");
  put("set/runs/detect/predict/labels/b.txt", "1 0.75 0.5 0.2 0.4 0.9");
  put("set/runs/detect/predict/labels/c.txt", "1 0.75 0.5 0.2 0.4 0.9");
  progress.warnings.clear();
  EXPECT_EQ(f1_of(truth, at("set/runs/detect/predict")), 1);
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(ResultsTest, AnExportWithAnotherMachinesPathsIsPairedWithDetect) {
  for (const char* name : {"images/ab12cd34-a.jpg", "images/b.jpg"})
    put_image(name, plain_image({200, 100}));
  const fs::path truth =
      coco_truth(R"(..\\..\\label-studio\\media\\upload\\3\\ab12cd34-a.jpg)", "C:/photos/b.jpg");
  ASSERT_EQ(run_lyco(at(""), "detect . --detections truth.json --out out").status, 0);
  EXPECT_EQ(f1_of(truth, at("out")), 1);
}

}  // namespace
}  // namespace lyco

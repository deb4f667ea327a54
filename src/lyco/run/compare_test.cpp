#include "lyco/run/compare.h"

#include "lyco/core/trace.h"
#include "lyco/io/json.h"
#include "lyco/io/table/sheet.h"
#include "lyco/simulate/simulate.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// A simulated run in the layout of the paper's published files.
class PaperFiles : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    sim::simulate({.out = at("data"),
                   .cameras = {"0930", "1630"},
                   .format = sim::RunFormat::kPaper,
                   .greenhouse = {.length_m = 1.4},
                   .drive = {.step_mm = 700}},
                  progress);
    Json coco = {
        {"categories", {{{"id", 1}, {"name", "redfruit"}}, {{"id", 2}, {"name", "greenfruit"}}}}};
    for (const LabelledImage& image :
         read_labels(at("data/truth/near.json"), {}, progress).images) {
      coco["images"].push_back({{"id", image.id},
                                {"file_name", fs::path(image.name).filename()},
                                {"width", image.size.width},
                                {"height", image.size.height}});
      for (const Instance& instance : image.instances) {
        coco["annotations"].push_back({{"image_id", image.id},
                                       {"category_id", instance.class_index == 2 ? 1 : 2},
                                       {"segmentation", outline_of(instance)}});
        ripe += instance.class_index == 2 ? 1 : 0;
      }
    }
    options = {.truth = put("data/val_2class.JSON", to_text(coco)),
               .models = {"fast"},
               .depth = at("data/Depth"),
               .out = at("study")};
  }

  /// One polygon is a flat list of numbers there.
  static Json outline_of(const Instance& instance) {
    Json parts;
    for (const Polygon& polygon : trace_polygons(instance.mask.value_or(Mask()))) {
      Json& part = parts.emplace_back(Json::array());
      for (const cv::Point2d& point : polygon) part.insert(part.end(), {point.x, point.y});
    }
    return parts.size() == 1 ? parts[0] : parts;
  }

  fs::path a_depth_file() const { return fs::directory_iterator(at("data/Depth"))->path(); }

  CompareOptions options;
  int ripe = 0;
};

TEST_F(PaperFiles, AreStudiedAsTheyAreWithoutARig) {
  options.models = {"fast", "classical"};
  const Study study = compare(options, progress);
  ASSERT_EQ(study.label_counts.size(), 3);
  EXPECT_EQ(study.label_counts[0].ripe, ripe);
  EXPECT_EQ(study.label_counts[2].camera, "1630");
  EXPECT_EQ(study.label_counts[2].images, 3);
  EXPECT_THAT(progress.warnings, Contains(HasSubstr("unconfirmed")));

  ASSERT_EQ(study.methods.size(), 4);
  const Tally plain = study.methods[0].all.at(FruitGroup::kFruit, 1);
  const Tally filtered = study.methods[1].all.at(FruitGroup::kFruit, 1);
  EXPECT_GE(filtered.precision(), plain.precision());
  EXPECT_GT(filtered.recall(), 0.7);
  // The classical method knows no distance, so it always finds the row behind.
  const auto precision_of = [&](std::size_t method) {
    return study.methods[method].all.at(FruitGroup::kFruit, 1).precision().value_or(0);
  };
  EXPECT_GT(precision_of(3), precision_of(2) + 0.2);
  Tally summed;
  for (const auto& [camera, scores] : study.methods[1].by_camera)
    summed += scores.at(FruitGroup::kFruit, 1);
  EXPECT_EQ(summed, filtered);
}

TEST_F(PaperFiles, TheCommandWritesEveryTableAndFigure) {
  const Exited exited = run_lyco(at("data"),
                                 "compare --truth val_2class.JSON --train val_2class.JSON --depth "
                                 "Depth --model classical --model '<b>=fast' --out ../study");
  ASSERT_EQ(exited.status, 0) << exited.err;
  EXPECT_THAT(exited.out, HasSubstr("classical + depth"));
  EXPECT_EQ(Sheet(at("study/labels.csv"), {"set"}).size(), 2 * 3);
  EXPECT_EQ(Sheet(at("study/one_class.csv"), {"literal_recall"}).size(), 4 * 3 * 3);
  EXPECT_EQ(Sheet(at("study/two_classes.csv"), {"ms_per_frame"}).size(), 4 * 3 * 3 * 2);
  const std::string page = read_file(at("study/report.html"));
  for (const char* part :
       {"Table 2", "Table 4", "Table 5", "Figure 3", "Figure 4", "Figure 5", "Figure 6", "Figure 7",
        "unconfirmed", "&lt;b&gt; + depth", "<tr class=\"camera\">"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
}

TEST_F(PaperFiles, BadDepthIsNamedAndLeavesNoResults) {
  const auto run = [&] { compare(options, progress); };
  const fs::path file = a_depth_file();
  put_image(file, cv::Mat::zeros(10, 10, CV_8U));
  EXPECT_THAT(run, FailsWith(file.filename().string(), "10x10"));
  fs::remove(file);
  EXPECT_THAT(run, FailsWith("_RGB.tiff", "no depth image"));
  EXPECT_FALSE(fs::exists(at("study/run.json")));
}

using Compare = FolderTest;

TEST_F(Compare, RefusesWhatItCannotTellApart) {
  const CompareOptions good{.truth = put_scenes("set", 1, 1), .out = at("study")};
  const auto with = [&](auto change) {
    CompareOptions options = good;
    change(options);
    return [=, this] { compare(options, progress); };
  };
  EXPECT_THAT(with([](auto& o) { o.models = {"fast", "fast"}; }), FailsWith("NAME=MODEL"));
  EXPECT_THAT(with([](auto& o) { o.depth = "."; }), FailsWith("--rig"));
  EXPECT_THAT(with([](auto& o) { o.example = "none.jpg"; }), FailsWith("none.jpg"));
}

}  // namespace
}  // namespace lyco

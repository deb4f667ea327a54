#include <functional>
#include <opencv2/imgproc.hpp>

#include "lyco/io/image/image_file.h"
#include "lyco/io/table/sheet.h"
#include "lyco/testing/support.h"

// What the commands make of frames and depth that cannot be trusted.

namespace lyco {
namespace {

class DepthCaseTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    LYCO_NEEDS_DATA("../cases/depth");
  }
  Exited detect(const char* name, const std::string& arguments) const {
    return run_lyco(
        public_data("../cases/depth") / name,
        fmt::format("detect color --rig rig.toml --out {} {}", at("out").string(), arguments));
  }
  std::vector<std::string> column(const char* table, const char* name) const {
    return Sheet(at("out") / table, {name}).texts(name);
  }
};

TEST_F(DepthCaseTest, DepthThatWasNeverAlignedGivesNoCount) {
  const Exited aligned = detect("not-aligned", "--depth depth_aligned");
  EXPECT_EQ(aligned.status, 0);
  EXPECT_EQ(aligned.err, "");
  const Exited raw = detect("not-aligned", "--depth depth_raw");
  EXPECT_EQ(raw.status, 3);
  EXPECT_THAT(raw.err, HasSubstr("not aligned"));
  EXPECT_THAT(column("images.csv", "count"), ElementsAre(""));
}

TEST_F(DepthCaseTest, AWrongUnitIsNamedAndGivesNoDiameter) {
  EXPECT_THAT(detect("wrong-unit", "--depth depth --detections found.json").err,
              HasSubstr("depth_unit_mm"));
  EXPECT_THAT(column("images.csv", "count"), ElementsAre("1"));
  EXPECT_THAT(column("detections.csv", "diameter_mm"), ElementsAre(""));
}

TEST_F(DepthCaseTest, SaturatedDepthIsNoReading) {
  EXPECT_EQ(detect("saturated", "--depth depth --detections found.json").err, "");
  EXPECT_THAT(column("images.csv", "count"), ElementsAre("3"));
  EXPECT_THAT(column("detections.csv", "depth_mm"), ElementsAre("500", "500", "500"));
}

using FrameCaseTest = FolderTest;

TEST_F(FrameCaseTest, TheCameraOptionWinsOverAFoldersName) {
  put_image("rows/2/color/a.png", plain_image({64, 48}));
  put("rig.toml", "[[camera]]\nname = '1'\n[[camera]]\nname = '2'\nwidth = 1280\nheight = 720\n");
  put("found.json", R"({"images": [{"id": 1, "file_name": "a.png", "width": 64, "height": 48}],
    "categories": [{"id": 1, "name": "tomato"}, {"id": 2, "name": "flower"}],
    "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "bbox": [5, 5, 20, 20]},
                    {"id": 2, "image_id": 1, "category_id": 2, "bbox": [5, 5, 20, 20]}]})");
  const std::string command =
      "detect rows/2/color --rig rig.toml --detections found.json --out out";
  EXPECT_THAT(run_lyco(at(""), command).err, HasSubstr("takes 1280x720"));
  EXPECT_EQ(run_lyco(at(""), command + " --camera 1 --ripe-classes tomato").status, 0);
  EXPECT_EQ(read_file(at("out/images.csv")),
            "image,status,count,ripe,unripe,count_flower\na.png,ok,1,1,0,1\n");
}

/// Two plots of 1.5 m. Something goes wrong in the second.
class FlawedSurveyTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    ASSERT_EQ(run_lyco(at(""),
                       "simulate --out run --length 3 --plot-length 1.5 --step 250 --cameras "
                       "0930,1630 --false-rate 0")
                  .status,
              0);
    const Sheet frames(at("run/frames.csv"), {"color"});
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (frames.numbers("position_mm")[i] < 1800) continue;
      late[frames.texts("camera")[i]].push_back(
          {at("run") / frames.texts("color")[i], at("run") / frames.texts("depth")[i]});
    }
  }

  Exited survey(const std::string& layout = "--plots run/layout.csv") const {
    fs::remove_all(at("out"));
    return run_lyco(
        at(""), "survey run --out out --pictures none --detections run/truth/all.json " + layout);
  }
  std::vector<std::string> plots(const char* name) const {
    return Sheet(at("out/plots.csv"), {name}).texts(name);
  }
  void expect_second_plot_lost(const char* cause) const {
    const Exited run = survey();
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_THAT(plots("count"), ElementsAre(Not(""), ""));
    EXPECT_THAT(plots("problem"), ElementsAre("", HasSubstr(cause)));
  }
  static void overwrite(const fs::path& from, const fs::path& to) {
    if (from != to) fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  }

  struct Files {
    fs::path colour;
    fs::path depth;
  };
  std::map<std::string, std::vector<Files>> late;  ///< By camera.
};

TEST_F(FlawedSurveyTest, ACleanRunPrintsNoWarning) {
  EXPECT_EQ(survey().err, "");
  EXPECT_THAT(plots("coverage"), ElementsAre("1", "1"));
  EXPECT_THAT(Sheet(at("out/plots.csv"), {"height_coverage"}).numbers("height_coverage"),
              testing::Each(testing::DoubleNear(0.7, 0.1)));
  EXPECT_EQ(survey("").err, "");
  EXPECT_THAT(plots("coverage"), ElementsAre(""));
  EXPECT_THAT(plots("count"), ElementsAre(Not("")));
}

TEST_F(FlawedSurveyTest, OneCameraOutOfFocusLeavesNoCount) {
  for (const Files& files : late["1630"]) {
    cv::Mat image = read_image(files.colour);
    for (int i = 0; i < 2; ++i) cv::blur(image, image, {31, 31});
    put_image(files.colour, image);
  }
  expect_second_plot_lost("out of focus");
}

TEST_F(FlawedSurveyTest, FrozenImagesLeaveNoCount) {
  for (const Files& files : late["0930"]) overwrite(late["0930"][0].depth, files.depth);
  expect_second_plot_lost("frozen depth");
  for (const Files& files : late["0930"]) overwrite(late["0930"][0].colour, files.colour);
  expect_second_plot_lost("frozen picture");
}

TEST_F(FlawedSurveyTest, SwappedDepthFilesAreNamed) {
  for (std::size_t i = 0; i < late["0930"].size(); ++i) {
    overwrite(late["0930"][i].depth, at("spare"));
    overwrite(late["1630"][i].depth, late["0930"][i].depth);
    overwrite(at("spare"), late["1630"][i].depth);
  }
  expect_second_plot_lost("another camera's");
}

}  // namespace
}  // namespace lyco

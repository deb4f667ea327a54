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

}  // namespace
}  // namespace lyco

#include "lyco/io/image/image_file.h"
#include "lyco/io/json.h"
#include "lyco/io/rig_file.h"
#include "lyco/testing/masks.h"
#include "lyco/testing/recording.h"
#include "lyco/testing/support.h"

// `lyco detect` with depth, on footage, and left to itself.

namespace lyco {
namespace {

using testing::ContainsRegex;

class DetectTest : public FolderTest {
 protected:
  Exited detect(const std::string& arguments, const std::string& prefix = "") const {
    return run_lyco(at(""), "detect " + arguments, prefix);
  }
  /// With the scene's true masks, for images of these names.
  Exited measure(const std::vector<std::string>& names, const std::string& arguments) const {
    put_masks_of(scene, names, at("masks.json"));
    return detect(arguments + " --detections masks.json");
  }
  std::string text(const fs::path& name) const { return read_file(at(name)); }
  Json json(const fs::path& name) const { return Json::parse(text(name)); }
  std::string tables(const fs::path& folder) const {
    return text(folder / "images.csv") + text(folder / "detections.csv") +
           text(folder / "detections.json");
  }

  /// `near` all over, but `far` on the first fruit and no reading on the second.
  cv::Mat depth(int type, double near, double far) const {
    cv::Mat image(scene.image.size(), type, cv::Scalar::all(near));
    for (std::size_t i = 0; const double value : {far, 0.0}) {
      const Box& box = scene.labels.instances.at(i++).box;
      const cv::Rect2d around(box.x - 4, box.y - 4, box.width + 8, box.height + 8);
      image(cv::Rect(around) & cv::Rect({}, image.size())) = cv::Scalar::all(value);
    }
    return image;
  }

  /// Kills a run once it is past the photos in `in`. Empty files after them fill its log, a pipe,
  /// with warnings, so that it cannot finish first.
  void kill_a_run(const std::string& arguments) const {
    for (int i = 0; i < 600; ++i) put(fmt::format("in/z{:0>200}.png", i), "");
    const Exited run =
        run_lyco(at(""), arguments,
                 R"(sh -c 'mkfifo log; "$@" 2>log & exec 3<log; while read -r line <&3; do )"
                 R"(case $line in *empty*) break;; esac; done; kill -9 $!; wait $!' sh)");
    ASSERT_EQ(run.status, 137);
    fs::remove(at("log"));
  }

  Random random{1};
  Scene scene = draw_scene({640, 360}, 4, random);
  Camera camera{.name = "low",
                .width = 640,
                .height = 360,
                .fx = 460,
                .fy = 460,
                .cx = 319.5,
                .cy = 179.5,
                .foreground_mm = 900};
};

TEST_F(DetectTest, DepthRejectsTheRowBehindAndGivesSizes) {
  put_image("color/a.png", scene.image);
  put_image("depth/a.png", depth(CV_16U, 500, 1500));
  put("rig.toml", rig_text({{camera}}));
  const Exited run = measure({"a.png"}, "color --depth depth --rig rig.toml --out out");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("1 more rejected by depth"));
  EXPECT_THAT(run.err, Not(HasSubstr("depth reading")));
  EXPECT_THAT(text("out/images.csv"), HasSubstr("a.png,ok,3,"));
  EXPECT_EQ(json("out/detections.json")["annotations"].size(), 3);
  for (const char* row : {"a.png,4,[^\n]*,0,1500,[0-9]", ",1,500,[0-9]", ",NA,NA,NA,NA\n"}) {
    EXPECT_THAT(text("out/detections.csv"), ContainsRegex(row));
  }
  EXPECT_THAT(text("out/report.html"), HasSubstr("rejected by depth"));

  camera.depth_unit_mm = 0.1;
  put("rig.toml", rig_text({{camera}}));
  EXPECT_THAT(measure({"a.png"}, "color --depth depth --rig rig.toml --out out").err,
              HasSubstr("depth unit"));
}

TEST_F(DetectTest, ThePapersFilesTakeTheirOwnCamerasCutOff) {
  std::vector<std::string> names;
  for (const char* height : {"0930", "3000"}) {
    const std::string name =
        fmt::format("RealSense_T20190528_230504_R02_P016870_H{}_A+000", height);
    put("RGB/" + names.emplace_back(name + "_RGB.tiff"), encode_image(scene.image, ".tiff"));
    put("Depth/" + name + "_DEPTH.tiff", encode_image(depth(CV_8UC3, 200, 80), ".tiff"));
  }
  const Camera low{.name = "0930", .foreground_intensity = 110};
  put("rig.toml", rig_text({{low, {.name = "3000", .foreground_intensity = 50}}}));
  EXPECT_EQ(measure(names, "RGB --depth Depth --rig rig.toml --out out").status, 0);
  EXPECT_THAT(text("out/images.csv"), ContainsRegex("H0930[^,]*,ok,3,.*H3000[^,]*,ok,4,"));
  EXPECT_THAT(text("out/detections.csv"), HasSubstr(",0,NA,NA,NA\n"));

  put("rig.toml", rig_text({{low}}));
  EXPECT_THAT(measure(names, "RGB --depth Depth --rig rig.toml --out o").err,
              HasSubstr("no camera \"3000\""));
  EXPECT_FALSE(fs::exists(at("o")));
}

TEST_F(DetectTest, AFrameWithBadDepthFailsByName) {
  const std::vector<std::string> names{"coloured.jpg", "good.jpg", "missing.jpg", "small.jpg",
                                       "turned.jpg"};
  for (const std::string& name : names) put_image("in/" + name, scene.image);
  put_image("in/turned.jpg", scene.image.t());
  put_image("in/d/turned.png", depth(CV_16U, 500, 500).t());
  put_image("in/d/coloured.png", scene.image);
  put_image("in/d/good.png", depth(CV_16U, 500, 500));
  put_image("in/d/small.png", cv::Mat(180, 320, CV_16U, 500));
  put("rig.toml", rig_text({{{.name = "top"}, camera}}));
  EXPECT_THAT(measure(names, "in --depth in/d --rig rig.toml --out out").err,
              HasSubstr("give --camera"));
  const Exited run = measure(names, "in --depth in/d --rig rig.toml --camera low --out out");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("in 1 image:"));
  for (const char* cause :
       {"coloured.png: is a coloured picture", "missing.jpg: has no depth image",
        "small.png: is 320x180", "turned.jpg: is 360x640, but the rig's"}) {
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST_F(DetectTest, FramesOfAVideoAreNamedAndTheirMasksCanBeGivenBack) {
  {
    const auto video = create_video(at("row.mp4"), scene.image.size(), 30);
    for (int i = 0; i < 3; ++i) video->add(scene.image);
  }
  put("cut.mp4", text("row.mp4").substr(0, 100));
  const Exited run = detect("row.mp4 cut.mp4 --out out");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, HasSubstr("lyco survey"));
  EXPECT_THAT(text("out/images.csv"),
              ContainsRegex("row.mp4#0,ok,4,.*row.mp4#2,ok,4,.*cut.mp4,failed"));
  EXPECT_TRUE(fs::exists(at("out/overlays/row.mp4#2.jpg")));
  EXPECT_THAT(detect("row.mp4 --detections out/detections.json --out again").out,
              HasSubstr("12 sightings of fruit in 3 images"));
}

TEST_F(DetectTest, ARecordingBringsItsOwnIntrinsicsAndUnit) {
  camera.depth_unit_mm = 0.1;
  write_recording(at("row.bag"), camera, {{1, {scene.image, depth(CV_16U, 5000, 15000)}}});
  put("rig.toml", rig_text({{{.name = "only", .foreground_mm = 900}}}));
  const Exited run = measure({"row.bag#0"}, "row.bag --rig rig.toml --out out");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(text("out/images.csv"), HasSubstr("row.bag#0,ok,3,"));
  EXPECT_THAT(text("out/detections.csv"), ContainsRegex(",1,500,[0-9]"));
}

TEST_F(DetectTest, FootageLibrariesAreNotLoadedAtTheStart) {
  EXPECT_THAT(run_lyco(at(""), "", "ldd").out,
              testing::AllOf(HasSubstr("libopencv_core"),
                             Not(ContainsRegex("realsense|avformat|videoio"))));
}

TEST_F(DetectTest, AKilledRunResumesWithTheSameTables) {
  put_scenes("in", 10, 1);
  kill_a_run("detect in --out out");
  EXPECT_FALSE(fs::exists(at("out/images.csv")));
  put_image("in/scene0.png", scene.image);
  EXPECT_THAT(detect("in --out out").err, HasSubstr("Resumed"));
  EXPECT_EQ(json("out/run.json")["timings"]["images_resumed"], 9) << "all but the changed image";
  EXPECT_FALSE(fs::exists(at("out/.lyco-journal")));
  detect("in --out whole");
  EXPECT_EQ(tables("out"), tables("whole"));
}

TEST_F(DetectTest, SavedWorkOfOtherSettingsOrDamagedIsNotUsed) {
  put_scenes("in", 2, 1);
  kill_a_run("detect in --out out --min-score 0.9");
  EXPECT_THAT(detect("in --out out").err, Not(HasSubstr("Resumed")));
  put("again/.lyco-journal", std::string(5000, 'x'));
  detect("in --out again");
  EXPECT_EQ(tables("again"), tables("out"));
}

TEST_F(DetectTest, AfterAFullDiskTheWorkDoneIsKept) {
  put_scenes("in", 20, 1);
  const Exited run = detect("in --out out --overlays none", "ulimit -f 120;");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("cannot be written"));
  EXPECT_FALSE(fs::exists(at("out/images.csv")));
  EXPECT_THAT(detect("in --out out --overlays none").err, HasSubstr("Resumed"));
  detect("in --out whole");
  EXPECT_EQ(tables("out"), tables("whole"));
}

}  // namespace
}  // namespace lyco

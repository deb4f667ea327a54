#include "lyco/io/rig_file.h"
#include "lyco/io/video/footage.h"
#include "lyco/run/survey.h"
#include "lyco/simulate/simulate.h"
#include "lyco/testing/support.h"

// From the simulator through the bundled model to the truth: one short case of each kind.

namespace lyco {
namespace {

class SimulatedSurveyTest : public FolderTest {
 protected:
  /// Returns how many fruit are visible.
  double render(const fs::path& name) {
    scene.out = at(name);
    return static_cast<double>(sim::simulate(scene, progress).visible.size());
  }

  SurveyResult surveyed(const fs::path& run) {
    return survey(at(run), at("out"), {.pictures = "none"}, {}, progress);
  }

  static void expect_count(const SurveyResult& result, double visible, double share) {
    ASSERT_GT(visible, 20);
    ASSERT_EQ(result.sums.plots.size(), 1);
    EXPECT_NEAR(result.sums.plots[0].whole.count.value_or(0), visible,
                std::max(share * visible, 2.0));
  }

  void expect_video_counted() {
    const double visible = render("run");
    const SurveyResult result = surveyed("run/row.mp4");
    expect_count(result, visible, 0.08);
    EXPECT_THAT(result.warnings, IsEmpty());
  }

  sim::SimulateOptions scene{.format = sim::RunFormat::kVideo,
                             .greenhouse = {.length_m = 1.5, .seed = 31},
                             .drive = {.step_mm = 50},
                             .hand = {.frames_per_s = 10}};
};

TEST_F(SimulatedSurveyTest, ATrolleyWithWrongMounts) {
  scene = {.rig = "overlapping",
           .cameras = {"0930", "1180"},
           .greenhouse = scene.greenhouse,
           .mount_error_deg = 10};
  const double visible = render("run");
  const SurveyResult result = surveyed("run");
  expect_count(result, visible, 0.05);
  const Rig truth = read_rig(at("run/truth/rig.toml"));
  ASSERT_EQ(result.cameras.size(), 2);
  for (const Camera& found : result.cameras) {
    // Where the rail runs in the camera's axes.
    const cv::Matx33d apart = trolley_from_camera(found).rotation() -
                              trolley_from_camera(truth.at(found.name)).rotation();
    EXPECT_LT(cv::norm(apart.row(0)), kDegree);
    EXPECT_THAT(progress.warnings, Contains(HasSubstr(rotation_line(found))));
  }
}

TEST_F(SimulatedSurveyTest, AFreeHandOffSquare) {
  scene.phone = {.yaw_deg = 30, .pitch_deg = 10, .rolling_shutter = true};
  expect_video_counted();
}

TEST_F(SimulatedSurveyTest, AFisheye) {
  scene.phone = {.fov_deg = 120, .fisheye = true};
  expect_video_counted();
}

TEST_F(SimulatedSurveyTest, WalkingBackWithTrueMasks) {
  scene.hand.walk = sim::Walk::kBack;
  const double visible = render("run");
  expect_count(survey(at("run/row.mp4"), at("out"), {.pictures = "none"},
                      {.detections = at("run/truth/detections.json")}, progress),
               visible, 0.05);
}

TEST_F(SimulatedSurveyTest, ACutIsNoticed) {
  scene.greenhouse.length_m = 0.7;
  double visible = 0;
  std::vector<int> starts{0};
  {
    const auto video = create_video(at("cut.mp4"), {1280, 720}, 10);
    for (const fs::path shot : {"first", "second"}) {
      ++scene.greenhouse.seed;
      visible += render(shot);
      const auto footage = open_footage(at(shot / "row.mp4"));
      int& end = starts.emplace_back(int{starts.back()});
      for (; const auto frame = footage->next(); ++end) video->add(frame->read().colour);
    }
  }
  const SurveyResult result = surveyed("cut.mp4");
  expect_count(result, visible, 0.08);
  EXPECT_THAT(result.sums.plots.at(0).problem,
              testing::AllOf(HasSubstr("a cut"),
                             HasSubstr(fmt::format("after {:.1f} s", (starts[1] - 1) / 10.0))));
}

}  // namespace
}  // namespace lyco

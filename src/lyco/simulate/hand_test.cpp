#include "lyco/simulate/hand.h"

#include <map>
#include <set>

#include "lyco/io/rig_file.h"
#include "lyco/io/table/sheet.h"
#include "lyco/measure/markers.h"
#include "lyco/simulate/photo.h"
#include "lyco/simulate/simulate.h"
#include "lyco/testing/support.h"

namespace lyco::sim {
namespace {

Camera phone(const PhoneOptions& options = {}) {
  return as_phone(load_rig("paper").cameras[0], options);
}

std::vector<Exposure> walk_of(Walk walk, int waits = 0) {
  return plan_drive({.length_m = 2}, {{phone()}},
                    {.step_mm = 15, .waits = waits, .hand = HandOptions{walk}});
}

template <typename Value>
double range_of(const std::vector<Exposure>& exposures, Value value) {
  const auto [low, high] = std::ranges::minmax(exposures, {}, value);
  return value(high) - value(low);
}

TEST(Hand, WalksBackSweepsAndTurns) {
  const auto back = walk_of(Walk::kBack);
  EXPECT_NEAR(range_of(back, [](const Exposure& one) { return one.true_position_mm; }), 2000, 50);
  EXPECT_NEAR(back.back().true_position_mm, 0, 15);
  EXPECT_GT(
      cv::norm(back.back().row_from_camera.translation() - back[0].row_from_camera.translation()),
      40);
  EXPECT_NEAR(range_of(walk_of(Walk::kSweep),
                       [](const Exposure& one) { return one.row_from_camera.translation()[2]; }),
              800, 80);
  EXPECT_NEAR(range_of(walk_of(Walk::kTurn),
                       [](const Exposure& one) {
                         return std::asin(one.row_from_camera.rotation()(0, 2)) / kDegree;
                       }),
              60, 8);
}

TEST(Hand, ShakesWhileItPauses) {
  const auto exposures = walk_of(Walk::kAlong, 1);
  int still = 0;
  for (std::size_t i = 1; i < exposures.size(); ++i) {
    if (std::abs(exposures[i].true_position_mm - exposures[i - 1].true_position_mm) > 1e-6)
      continue;
    ++still;
    const cv::Affine3d moved =
        exposures[i - 1].row_from_camera.inv() * exposures[i].row_from_camera;
    EXPECT_GT(cv::norm(moved.rvec()), 0.005 * kDegree);
    EXPECT_LT(cv::norm(moved.translation()), 3);
  }
  EXPECT_GE(still, 30);
}

TEST(Lens, HasTheFieldOfViewThatWasAskedForAndInvertsItsRays) {
  Random random{2};
  for (const PhoneOptions& options : {PhoneOptions{.fov_deg = 30},
                                      {.fov_deg = 120, .fisheye = true},
                                      {.fov_deg = 90, .barrel = -0.1}}) {
    const Lens lens(phone(options), options.fisheye);
    EXPECT_NEAR(lens.project({std::tan(options.fov_deg / 2 * kDegree), 0, 1}).x, 1280, 1e-6);
    EXPECT_GT(lens.project({30, 0, 1}).x, 1280);
    for (int trial = 0; trial < 100; ++trial) {
      const cv::Point2d pixel{random.uniform(0, 1280), random.uniform(0, 720)};
      EXPECT_LT(cv::norm(lens.project(lens.ray(pixel)) - pixel), 0.01);
    }
  }
  EXPECT_NEAR(Lens(phone({.fov_deg = 120, .fisheye = true}), true)
                  .project({std::tan(30 * kDegree), 0, 1})
                  .x,
              960, 1e-6);
  EXPECT_THAT([] { Lens(phone({.fov_deg = 90, .barrel = -0.3})); }, FailsWith("corners"));
}

/// Where a row's middle marker shows to a camera in front of it, by day and blurred.
std::array<cv::Point2f, 4> middle_marker(const Greenhouse& greenhouse, const Exposure& exposure,
                                         double readout_s = 0) {
  const Lens lens(phone());
  Random random{1};
  const auto found = find_markers(
      photograph(look(greenhouse, lens, exposure, readout_s), lens, {true, {9, 2}}, random));
  return found.at(std::ranges::find(found, 2, &MarkerSighting::id) - found.begin()).corners;
}

TEST(SimulatedMarkers, ShowAtTrueSizeLeanWithTheShutterAndSwayInTheWind) {
  Greenhouse greenhouse = grow_greenhouse({.length_m = 2, .plot_length_m = 1, .markers = true});
  Exposure exposure = plan_drive(greenhouse.options, {{phone()}}, {})[10];
  const auto still = middle_marker(greenhouse, exposure);
  const Part& sheet = greenhouse.sheets[0][2];
  const cv::Vec3d top_left = sheet.origin_mm + sheet.axes * cv::Vec3f(-40 / 60.0F, 40 / 60.0F, 0);
  const cv::Vec3d seen = exposure.row_from_camera.inv() * top_left;
  EXPECT_LT(cv::norm(cv::Point2d(still[0]) - Lens(phone()).project(seen)), 0.5);

  exposure.mm_per_s = {1000, 0, 0};
  const auto sheared = middle_marker(greenhouse, exposure, 0.025);
  EXPECT_NEAR((sheared[0] - still[0]).x - (sheared[3] - still[3]).x,
              25 * (still[3] - still[0]).y / 720 * 920 / seen[2], 1);
  greenhouse.options.wind_mm = 20;
  EXPECT_GT(cv::norm(middle_marker(greenhouse, exposure)[0] - still[0]), 3);
}

using HardScenes = FolderTest;

TEST_F(HardScenes, ABadMountAndAMovedZeroAreInTheTruthAlone) {
  simulate({.out = at("run"),
            .cameras = {"0930"},
            .greenhouse = {.length_m = 0.5},
            .drive = {.step_mm = 500, .passes = 2, .zero_shift_mm = 40},
            .mount_error_deg = 10},
           progress);
  EXPECT_EQ(read_rig(at("run/rig.toml")).at("0930").roll_deg, 0);
  const Camera hung = read_rig(at("run/truth/rig.toml")).at("0930");
  for (const double angle : {hung.yaw_deg, hung.pitch_deg, hung.roll_deg})
    EXPECT_NEAR(std::abs(angle), 7.5, 2.5);
  EXPECT_THAT(Sheet(at("run/frames.csv"), {"row"}).numbers("position_mm"),
              ElementsAre(0, 500, 40, 540));
  EXPECT_THAT(Sheet(at("run/truth/positions.csv"), {"row"}).numbers("position_mm"),
              ElementsAre(0, 500, 0, 500));
}

TEST(SingleRow, BothRailsSeeTheSameFruit) {
  const Greenhouse greenhouse = grow_greenhouse({.length_m = 1, .single_row = true});
  std::map<int, std::set<Side>> seen_from;
  for (const Exposure& exposure :
       plan_drive(greenhouse.options, {{phone()}}, {.step_mm = 500, .faces = Faces::kBoth})) {
    for (const TrueMask& mask : look(greenhouse, Lens(phone()), exposure).masks)
      seen_from[mask.fruit].insert(exposure.side);
  }
  EXPECT_GT(2 * std::ranges::count_if(seen_from,
                                      [](const auto& fruit) { return fruit.second.size() == 2; }),
            std::ssize(seen_from));
}

TEST_F(HardScenes, EachFaceHasItsVideoAndNoLensIsStated) {
  const Exited exited = run_lyco(at(""),
                                 "simulate --out run --format video --length 0.5 --step 500 --size "
                                 "320x180 --rows 2 --faces both --markers --hidden-markers 0.25");
  ASSERT_EQ(exited.status, 0) << exited.err;
  EXPECT_TRUE(fs::exists(at("run/videos/row2_left.mp4")));
  EXPECT_FALSE(fs::exists(at("run/rig.toml")));
  EXPECT_THAT(Sheet(at("run/layout.csv"), {"plot", "block"}).numbers("start_marker"),
              ElementsAre(1, 3));
  EXPECT_EQ(Sheet(at("run/truth/markers.csv"), {"marker"}).size(), 2 * 3);
  EXPECT_THAT(run_lyco(at(""), "simulate --out run --fisheye").err, HasSubstr("--format video"));
}

}  // namespace
}  // namespace lyco::sim

#include "lyco/simulate/drive.h"

#include <map>
#include <set>

#include "lyco/simulate/rigs.h"
#include "lyco/testing/support.h"

namespace lyco::sim {
namespace {

Rig one_camera() { return {{load_rig("paper").cameras[0]}}; }

TEST(Greenhouse, FruitKeepApartAndLieInTheirPlotAndFace) {
  const Greenhouse greenhouse = grow_greenhouse({.rows = 2, .length_m = 2, .plot_length_m = 1});
  ASSERT_EQ(greenhouse.plots.size(), 4);
  ASSERT_GT(greenhouse.fruit.size(), 800);
  for (const TrueFruit& fruit : greenhouse.fruit) {
    const TruePlot& plot = greenhouse.plots[fruit.plot];
    EXPECT_EQ(plot.row, fruit.row);
    EXPECT_TRUE(fruit.centre_mm.x >= plot.start_mm && fruit.centre_mm.x < plot.end_mm);
    EXPECT_NEAR(fruit.centre_mm.y * towards_plants(fruit.side), kRailToStemsMm, 300);
    EXPECT_TRUE(std::ranges::none_of(greenhouse.fruit, [&](const TrueFruit& other) {
      return other.id < fruit.id && other.row == fruit.row &&
             cv::norm(other.centre_mm - fruit.centre_mm) <
                 (other.diameter_mm + fruit.diameter_mm) / 2;
    }));
  }
}

TEST(Greenhouse, TooLargeAOneIsRefused) {
  EXPECT_THAT([] { grow_greenhouse({.rows = 100, .length_m = 100}); }, FailsWith("limit"));
}

TEST(Drive, PassesAlternateAndTheTrolleyTurnsForTheLeftFace) {
  const auto exposures =
      plan_drive({.rows = 2, .length_m = 1}, one_camera(), {.step_mm = 250, .faces = Faces::kBoth});
  ASSERT_EQ(exposures.size(), 4 * 5);
  for (int i = 0; const Exposure& exposure : exposures) {
    const int pass = i / 5;
    const bool left = pass % 2 == 1;
    EXPECT_EQ(exposure.row, pass / 2 + 1);
    EXPECT_EQ(exposure.side, left ? Side::kLeft : Side::kRight);
    EXPECT_EQ(exposure.heading, left ? -1 : 1);
    EXPECT_EQ(exposure.reported_position_mm, 250 * (left ? 4 - i % 5 : i % 5));
    EXPECT_NEAR(exposure.row_from_camera.rotation()(1, 2), exposure.heading, 1e-3);
    ++i;
  }
}

TEST(Drive, CamerasFacingBothWaysSeeEachFaceInOnePass) {
  Rig rig = one_camera();
  rig.cameras.push_back(rig.cameras[0]);
  rig.cameras[1].yaw_deg = 180;
  std::map<std::pair<int, Side>, int> pictures;
  for (const Exposure& exposure :
       plan_drive({.rows = 2, .length_m = 1}, rig, {.faces = Faces::kBoth})) {
    ++pictures[{exposure.row, exposure.side}];
  }
  EXPECT_THAT(pictures,
              testing::AllOf(testing::SizeIs(4), testing::Each(testing::Pair(testing::_, 11))));
}

TEST(Drive, WaitsReversesAndSlips) {
  const auto exposures = plan_drive({.length_m = 50}, one_camera(),
                                    {.step_mm = 50, .waits = 2, .reversals = 1, .slip = 0.05});
  int still = 0;
  double back_mm = 0;
  for (std::size_t i = 1; i < exposures.size(); ++i) {
    const double way_mm = exposures[i].true_position_mm - exposures[i - 1].true_position_mm;
    still += static_cast<int>(way_mm == 0);
    back_mm -= std::min(way_mm, 0.0);
  }
  EXPECT_EQ(still, 16);
  EXPECT_NEAR(back_mm, 625, 25);
  EXPECT_NEAR(exposures.back().true_position_mm, 50'000, 25);
  EXPECT_NEAR(50'000 / exposures.back().reported_position_mm, 0.95, 0.01);
}

TEST(Drive, ADroppedCameraMissesTheMiddleThird) {
  std::set<double> positions;
  for (const Exposure& exposure :
       plan_drive({.length_m = 1}, load_rig("paper"), {.step_mm = 200, .dropped_camera = "1630"})) {
    if (exposure.camera == 1) positions.insert(exposure.true_position_mm);
  }
  EXPECT_THAT(positions, ElementsAre(0, 200, 800, 1000));
  EXPECT_THAT([] { plan_drive({}, load_rig("paper"), {.dropped_camera = "top"}); },
              FailsWith("top", "1630"));
}

}  // namespace
}  // namespace lyco::sim

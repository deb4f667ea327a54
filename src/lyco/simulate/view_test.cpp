#include "lyco/simulate/view.h"

#include <opencv2/imgproc.hpp>

#include "lyco/measure/ripeness.h"
#include "lyco/simulate/photo.h"
#include "lyco/simulate/rigs.h"
#include "lyco/simulate/stereo.h"
#include "lyco/testing/support.h"

namespace lyco::sim {
namespace {

/// Checks each fruit that shows whole against its true centre and size. Returns how many there are.
int check_whole_fruit(const Greenhouse& greenhouse, const View& view, const Exposure& exposure) {
  int whole = 0;
  for (const auto& [id, mask, share] : view.masks) {
    const TrueFruit& fruit = greenhouse.fruit_with(id);
    if (share < 0.95 || fruit.side != exposure.side) continue;
    const cv::Point3d centre = exposure.row_from_camera.inv() * fruit.centre_mm;
    const double diameter_px = view.intrinsics.fx * fruit.diameter_mm / centre.z;
    const cv::Point2d middle = Box::of(mask.bounds()).centre();
    EXPECT_LT(cv::norm(middle - view.intrinsics.project(centre)), 0.1 * diameter_px);
    EXPECT_NEAR(std::sqrt(4 * static_cast<double>(mask.area()) / CV_PI) / diameter_px, 1.03, 0.17);
    EXPECT_NEAR(1 / view.nearness(middle), centre.z - fruit.diameter_mm / 2, fruit.diameter_mm / 5);
    ++whole;
  }
  return whole;
}

TEST(View, FruitShowWhereTheTruthPutsThemForAnyCamera) {
  const Greenhouse greenhouse = grow_greenhouse({.length_m = 1.5, .seed = 3});
  for (const auto& angles : {std::tuple(0, 0, 0), {15, 20, 0}, {180, 0, 90}}) {
    Rig rig{{load_rig("paper").cameras[0]}};
    Camera& camera = rig.cameras[0];
    std::tie(camera.yaw_deg, camera.pitch_deg, camera.roll_deg) = angles;
    int whole = 0;
    for (const Exposure& exposure :
         plan_drive(greenhouse.options, rig, {.step_mm = 500, .faces = Faces::kBoth})) {
      whole +=
          check_whole_fruit(greenhouse, look(greenhouse, Lens(rig.cameras[0]), exposure), exposure);
    }
    EXPECT_GT(whole, 5);
  }
}

TEST(View, RipeFruitAreRedAndTheRowBehindShows) {
  const Greenhouse greenhouse = grow_greenhouse({.length_m = 2});
  const Rig rig = load_rig("paper");
  const View view =
      look(greenhouse, Lens(rig.cameras[0]), plan_drive(greenhouse.options, rig, {})[40]);
  Random random{1};
  const cv::Mat image = photograph(view, Lens(rig.cameras[0]), {}, random);
  int ripe_behind = 0;
  for (const auto& [id, mask, share] : view.masks) {
    const TrueFruit& fruit = greenhouse.fruit_with(id);
    if (share < 0.5 || fruit.class_index() == 1) continue;
    EXPECT_EQ(ripe_by_colour(red_fraction(image, mask)), fruit.ripe());
    ripe_behind += static_cast<int>(fruit.ripe() && fruit.side == Side::kLeft);
  }
  EXPECT_GT(ripe_behind, 0);
}

View wall_at(float depth_mm) {
  return {.intrinsics = {920, 920, 639.5, 359.5},
          .nearness = cv::Mat_<float>(720, 1280, 1 / depth_mm)};
}

TEST(Stereo, NoiseGrowsWithTheSquareOfTheDistance) {
  for (const float depth_mm : {500.0F, 1000.0F}) {
    Random random{1};
    const cv::Mat depth = measure_depth(wall_at(depth_mm), 0.1, random);
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(depth, mean, deviation, depth > 0);
    EXPECT_NEAR(mean[0] / 10, depth_mm, 1);
    EXPECT_NEAR(deviation[0] / 10 / std::pow(depth_mm / 500, 2), 2.4, 0.3);
    EXPECT_NEAR(cv::mean(depth == 0)[0] / 255, 0.04, 0.02);
  }
}

TEST(Stereo, AnEdgeBleedsOnOneSideAndCastsAHoleOnTheOther) {
  View view = wall_at(1000);
  view.nearness.colRange(600, 700) = 1 / 500.0F;
  Random random{1};
  const cv::Mat depth = measure_depth(view, 1, random);
  EXPECT_EQ(cv::countNonZero(depth.colRange(560, 596)), 0);
  EXPECT_GT(cv::countNonZero((depth.col(700) > 0) & (depth.col(700) < 550)), 200);
}

}  // namespace
}  // namespace lyco::sim

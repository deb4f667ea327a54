#include "lyco/tracking/pose/marker_scale.h"

#include <deque>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

class MarkerScaleTest : public testing::Test {
 protected:
  struct Hung {
    int id = 0;
    double x_mm = 0;
    double side_mm = 80;
    double y_mm = 500;
  };

  /// Adds a shot that goes through `stops_mm`. `unit` gives the odometry's units in a millimetre,
  /// for each place.
  void walk(const std::vector<double>& stops_mm, const std::vector<Hung>& sheets,
            const std::function<double(double)>& unit) {
    constexpr double kStepMm = 40;
    const cv::Size size(1280, 720);
    const cv::Matx33d level(1, 0, 0, 0, 0, 1, 0, -1, 0);
    Path& shot = shots.emplace_back(Path{.row = "video", .lens = typical_lens(size)});
    double x_mm = stops_mm.front();
    cv::Vec3d place;
    for (const double stop_mm : stops_mm) {
      while (std::abs(stop_mm - x_mm) > kStepMm / 2) {
        const double step_mm = std::copysign(kStepMm, stop_mm - x_mm);
        x_mm += step_mm;
        place[0] += step_mm * unit(x_mm);
        TrackedFrame& frame = frames_.emplace_back();
        for (const Hung& sheet : sheets) {
          if (std::abs(sheet.x_mm - x_mm) > 0.55 * sheet.y_mm) continue;
          const auto corner = [&](double right, double down) {
            const cv::Point2d pixel = shot.lens.project(
                {sheet.x_mm - x_mm + right * sheet.side_mm, down * sheet.side_mm, sheet.y_mm});
            return cv::Point2f(pixel + cv::Point2d(random_.normal(0.5), random_.normal(0.5)));
          };
          frame.markers.push_back(
              {sheet.id,
               {corner(-0.5, -0.5), corner(0.5, -0.5), corner(0.5, 0.5), corner(-0.5, 0.5)}});
        }
        shot.viewpoints.push_back(
            {&frame, {level, place}, place, {}, {0, 1 / (500 * unit(x_mm)), 0}});
      }
    }
  }

  /// Each marker of the first shot, and how far it is from the first one.
  std::vector<std::pair<int, double>> placed() const {
    const std::vector<PlacedMarker> markers = place_markers(shots.front(), 80);
    std::vector<std::pair<int, double>> all;
    all.reserve(markers.size());
    for (const PlacedMarker& one : markers) all.emplace_back(one.id, one.x_mm - markers[0].x_mm);
    return all;
  }

  static auto at(int id, double x_mm) { return testing::Pair(id, testing::DoubleNear(x_mm, 30)); }
  static double steady(double /*x_mm*/) { return 0.6; }

  std::vector<Path> shots;
  std::vector<std::string> warnings;

 private:
  std::deque<TrackedFrame> frames_;
  Random random_{5};
};

TEST_F(MarkerScaleTest, TakesOutDriftAndIgnoresAnotherRow) {
  walk({-500, 6500}, {{1, 0}, {2, 2000}, {9, 2500, 80, 1900}, {3, 4000}, {4, 6000}},
       [](double x_mm) { return 1.7 * std::exp(x_mm / 20000); });
  ASSERT_TRUE(scale_by_markers(shots, 80, warnings));
  EXPECT_THAT(placed(), ElementsAre(at(1, 0), at(2, 2000), at(3, 4000), at(4, 6000)));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(MarkerScaleTest, AMarkerOfAnotherSizeIsNamedAndStillPlaced) {
  walk({-500, 2500}, {{1, 0, 60}, {2, 1000}, {3, 2000}}, steady);
  ASSERT_TRUE(scale_by_markers(shots, 80, warnings));
  EXPECT_THAT(placed(), ElementsAre(at(1, 0), at(2, 1000), at(3, 2000)));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("two sizes. Marker 1 differs")));
}

TEST_F(MarkerScaleTest, TwoSizesThatAreEquallyCommonGiveNoScale) {
  walk({-500, 3500}, {{1, 0}, {2, 1000}, {3, 2000, 57}, {4, 3000, 57}}, steady);
  EXPECT_FALSE(scale_by_markers(shots, 80, warnings));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Marker 3, 4 differs")));
}

TEST_F(MarkerScaleTest, AJumpOfTheOdometryIsNoSecondSize) {
  walk({-500, 2500}, {{1, 0}, {2, 2000}}, [](double x_mm) { return x_mm < 1000 ? 1 : 1.3; });
  EXPECT_TRUE(scale_by_markers(shots, 80, warnings));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(MarkerScaleTest, ASheetPassedAgainIsOneAndANumberUsedTwiceIsTwo) {
  walk({-500, 3500, -500}, {{1, 0}, {2, 1500}, {1, 3000}}, steady);
  ASSERT_TRUE(scale_by_markers(shots, 80, warnings));
  EXPECT_THAT(placed(), ElementsAre(at(1, 0), at(2, 1500), at(1, 3000)));
}

TEST_F(MarkerScaleTest, AShotWithoutMarkersIsAsFarFromTheRowAsTheOthers) {
  walk({-500, 500}, {{1, 0}}, steady);
  walk({1000, 2000}, {}, [](double /*x_mm*/) { return 2.0; });
  ASSERT_TRUE(scale_by_markers(shots, 80, warnings));
  const std::vector<Viewpoint>& bare = shots.back().viewpoints;
  EXPECT_NEAR(bare.back().odometry_mm[0] - bare.front().odometry_mm[0], 960, 10);
}

}  // namespace
}  // namespace lyco

#include "lyco/tracking/landmark.h"

#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// A ball somewhere before a camera, and exact rays to it.
class LandmarkTest : public testing::TestWithParam<int> {
 protected:
  cv::Vec3d around(double reach) {
    return {random.uniform(-reach, reach), random.uniform(-reach, reach),
            random.uniform(-reach, reach)};
  }

  Ray ray_from(const cv::Vec3d& from, bool with_depth) const {
    const double distance = cv::norm(centre - from);
    return {&sighting, (centre - from) / distance, radius / distance,
            with_depth ? std::optional(distance) : std::nullopt};
  }

  void show(Landmark& landmark, const cv::Vec3d& from, bool with_depth) const {
    const Landmark::Prediction prediction = landmark.predict(from);
    const Ray ray = ray_from(from, with_depth);
    landmark.update(prediction, ray, landmark.compare(ray, prediction));
  }

  Random random{static_cast<std::uint64_t>(GetParam())};
  Sighting sighting;
  cv::Vec3d start = around(5000);
  cv::Vec3d outlook = cv::normalize(around(1));
  cv::Vec3d centre = start + outlook * random.uniform(350, 900);
  double radius = random.uniform(10, 40);
};
INSTANTIATE_TEST_SUITE_P(Seeds, LandmarkTest, testing::Range(0, 8));

TEST_P(LandmarkTest, OneViewWithDepthPredictsAnyOther) {
  const Landmark landmark(ray_from(start, true), start, 100);
  EXPECT_LT(cv::norm(landmark.centre() - centre), 1e-6);
  EXPECT_NEAR(landmark.radius_mm(), radius, 1e-9);
  const cv::Vec3d from = start + around(150);
  const Landmark::Innovation innovation =
      landmark.compare(ray_from(from, true), landmark.predict(from));
  EXPECT_LT(innovation.misfit(), 1e-9);
  EXPECT_GT(innovation.log_odds(), 0);
}

TEST_P(LandmarkTest, ParallaxMendsAGuessedDistance) {
  Landmark landmark(ray_from(start, false), start,
                    cv::norm(centre - start) * random.uniform(0.7, 1.4));
  const cv::Vec3d way = cv::normalize(outlook.cross(around(1)));
  const double at_first = cv::trace(landmark.centre_covariance());
  for (int step = 1; step <= 10; ++step) show(landmark, start + 30 * step * way, false);
  const cv::Vec3d off = landmark.centre() - centre;
  EXPECT_LT(cv::norm(off), 0.01 * cv::norm(centre - start));
  EXPECT_NEAR(landmark.radius_mm() / radius, 1, 0.02);
  EXPECT_LT(cv::trace(landmark.centre_covariance()), at_first / 100);
  EXPECT_LT(off.dot(landmark.centre_covariance().inv() * off), 9);
}

TEST_P(LandmarkTest, StandingStillTellsNoDistance) {
  Landmark landmark(ray_from(start, false), start, 500);
  const double at_first = landmark.relative_distance_error();
  for (int view = 0; view < 50; ++view) show(landmark, start, false);
  EXPECT_NEAR(landmark.relative_distance_error(), at_first, 1e-3);
}

TEST_P(LandmarkTest, ATouchingNeighbourIsAnotherFruit) {
  Landmark landmark(ray_from(start, true), start, 500);
  const cv::Vec3d from = start + around(100);
  show(landmark, from, true);
  centre += 2 * radius * cv::normalize((centre - from).cross(around(1)));
  EXPECT_LT(landmark.compare(ray_from(from, true), landmark.predict(from)).log_odds(), 0);
}

TEST_P(LandmarkTest, ThePoseJacobianAgreesWithASmallMove) {
  const Landmark landmark(ray_from(start, true), start, 500);
  const cv::Vec3d from = start + around(150);
  const cv::Vec3d turn = around(1e-4);
  const cv::Vec3d shift = around(0.05);
  // The camera is thought to be at `from`, and is really that far off.
  Ray ray = ray_from(from - shift, true);
  ray.direction = cv::Affine3d(turn).rotation() * ray.direction;
  const Landmark::Prediction prediction = landmark.predict(from);
  const cv::Vec4d residual = landmark.compare(ray, prediction).residual;
  const cv::Vec4d linear = prediction.by_pose() *
                           PoseCorrection(turn[0], turn[1], turn[2], shift[0], shift[1], shift[2]);
  const cv::Vec4d units(1, 1, 1 / prediction.inverse_distance, 1);
  EXPECT_LT(cv::norm((residual - linear).mul(units)), 0.01 * cv::norm(residual.mul(units)));
}

}  // namespace
}  // namespace lyco

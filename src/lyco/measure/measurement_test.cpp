#include "lyco/measure/measurement.h"

#include <opencv2/imgproc.hpp>

#include "lyco/core/polygon.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

const cv::Size kSize(480, 320);
constexpr Intrinsics kLens{300, 304, 241, 157};

std::vector<Detection> measure_fruit(std::vector<Detection> fruit, const cv::Mat& depth,
                                     const Camera& camera) {
  measure(fruit, depth, camera);
  return fruit;
}

/// Ray-traced spheres before a far wall, with depth in tenths of a millimetre.
struct Balls {
  Camera camera{
      .fx = kLens.fx, .fy = kLens.fy, .cx = kLens.cx, .cy = kLens.cy, .depth_unit_mm = 0.1};
  cv::Mat_<std::uint16_t> depth{kSize, 20000};
  cv::Mat_<std::uint8_t> owner{kSize, 0};
  int count = 0;

  void add(const Sphere& sphere) {
    ++count;
    const cv::Point3d centre = sphere.centre_mm;
    const cv::Point middle = kLens.project(centre);
    const cv::Rect near =
        cv::Rect(middle - cv::Point(70, 70), cv::Size(140, 140)) & cv::Rect({}, kSize);
    for (int y = near.y; y < near.br().y; ++y) {
      for (int x = near.x; x < near.br().x; ++x) {
        const cv::Point3d ray = kLens.back_project({x + 0.5, y + 0.5}, 1);
        const double square =
            std::pow(ray.dot(centre), 2) -
            ray.dot(ray) * (centre.dot(centre) - std::pow(sphere.diameter_mm / 2, 2));
        const double tenths = 10 * (ray.dot(centre) - std::sqrt(square)) / ray.dot(ray);
        if (square < 0 || tenths > depth(y, x)) continue;
        depth(y, x) = cvRound(tenths);
        owner(y, x) = count;
      }
    }
  }
  void add_leaf(const cv::Rect& area, double depth_mm) const {
    depth(area) = cvRound(10 * depth_mm);
    owner(area) = 0;
  }
  std::vector<Detection> fruit() const {
    std::vector<Detection> all;
    for (int i = 1; i <= count; ++i) all.push_back({Mask::from_patch(kSize, owner == i)});
    return all;
  }
  Detection first() const { return measure_fruit(fruit(), depth, camera).at(0); }
};

Sphere sphere_at(cv::Point2d pixel, double depth_mm, double diameter_mm) {
  return {kLens.back_project(pixel, depth_mm), diameter_mm};
}

void expect_sphere(const Detection& measured, const Sphere& truth, double tolerance_mm) {
  const Sphere found = measured.sphere.value_or(Sphere());
  EXPECT_NEAR(found.diameter_mm, truth.diameter_mm, tolerance_mm);
  EXPECT_LT(cv::norm(found.centre_mm - truth.centre_mm), 2 * tolerance_mm);
}

TEST(Measurement, ASphereAnywhereInViewGetsItsCentreAndDiameter) {
  Random random{1};
  for (int i = 0; i < 20; ++i) {
    const Sphere truth = sphere_at({random.uniform(50, 430), random.uniform(50, 270)},
                                   random.uniform(350, 500), random.uniform(40, 90));
    Balls scene;
    scene.add(truth);
    const Detection measured = scene.first();
    expect_sphere(measured, truth, 0.6);
    EXPECT_GT(measured.disc.free_share, 0.9);
    EXPECT_LT(measured.disc.relative_error, 0.03);
  }
}

TEST(Measurement, AHiddenPartLeavesTheSizeAndRaisesItsError) {
  const Sphere truth = sphere_at({200, 160}, 300, 80);
  for (const auto& hide : std::vector<std::function<void(Balls&)>>{
           [](Balls& scene) { scene.add_leaf({196, 0, 200, 320}, 230); },
           [](Balls& scene) { scene.add_leaf({170, 0, 55, 320}, 230); },
           [](Balls& scene) { scene.add(sphere_at({228, 170}, 230, 65)); }}) {
    Balls scene;
    scene.add(truth);
    hide(scene);
    const Detection measured = scene.first();
    expect_sphere(measured, truth, 1.2);
    EXPECT_LT(measured.disc.free_share, 0.65);
    const Disc without_depth = measure_fruit(scene.fruit(), {}, {}).at(0).disc;
    EXPECT_NEAR(without_depth.radius_px, measured.disc.radius_px, 1.5);
    EXPECT_LT(cv::norm(without_depth.centre - cv::Point2d(200, 160)), 2);
    EXPECT_GT(without_depth.relative_error, 0.02);
  }
}

TEST(Measurement, TheImagesBorderIsNoEdgeOfTheFruit) {
  const Sphere truth = sphere_at({-3, 100}, 350, 80);
  Balls scene;
  scene.add(truth);
  expect_sphere(scene.first(), truth, 1.5);
}

TEST(Measurement, EveryUnitGivesTheSameDiameterAndAPictureNone) {
  Balls scene;
  scene.add(sphere_at({300, 100}, 400, 70));
  for (const auto& [type, factor, unit_mm] : {std::tuple(CV_16U, 0.1, 1.0), {CV_32F, 1e-4, 0.1}}) {
    cv::Mat depth;
    scene.depth.convertTo(depth, type, factor);
    const Camera camera{
        .fx = kLens.fx, .fy = kLens.fy, .cx = kLens.cx, .cy = kLens.cy, .depth_unit_mm = unit_mm};
    expect_sphere(measure_fruit(scene.fruit(), depth, camera).at(0),
                  scene.first().sphere.value_or(Sphere()), 0.3);
  }
  const Detection measured =
      measure_fruit(scene.fruit(), cv::Mat(kSize, CV_8U, 99), scene.camera).at(0);
  EXPECT_FALSE(measured.depth_mm || measured.sphere || measured.foreground.has_value());
}

TEST(Measurement, AnOvalFruitGetsTheSphereOfItsVolume) {
  const Mask whole = fill_ellipse({100, 100, 120, 98}, kSize);
  cv::Mat two_thirds = dense(whole);
  two_thirds.colRange(180, 220) = 0;
  const std::vector<Detection> fruit{{whole}, {Mask::from_patch(kSize, two_thirds)}};
  const std::vector<Detection> flat = measure_fruit(fruit, {}, {});
  EXPECT_NEAR(flat.at(0).disc.radius_px, std::cbrt(60 * 60 * 49), 0.5);
  EXPECT_NEAR(flat.at(1).disc.radius_px, std::cbrt(60 * 60 * 49), 2.5);
  // To a camera on its side, the same outline is that of a tall fruit.
  EXPECT_NEAR(measure_fruit(fruit, {}, {.roll_deg = 90}).at(0).disc.radius_px,
              std::cbrt(60 * 49 * 49), 0.5);
}

TEST(Measurement, AnyMaskGetsFiniteFigures) {
  Random random{2};
  const cv::Mat depth(kSize, CV_16U, 500);
  for (int i = 0; i < 100; ++i) {
    const Box box{random.uniform(0, 470), random.uniform(0, 310), random.log_uniform(1, 900),
                  random.log_uniform(1, 900)};
    const std::vector<Detection> fruit{{random_mask(kSize, random)},
                                       {box_mask(kSize, box)},
                                       {fill_ellipse(box, kSize)},
                                       {Mask(kSize, {})}};
    for (const Detection& one : measure_fruit(
             fruit, depth, {.fx = kLens.fx, .fy = kLens.fy, .cx = kLens.cx, .cy = kLens.cy})) {
      EXPECT_TRUE(std::isfinite(one.disc.centre.x + one.disc.radius_px + one.disc.relative_error));
      EXPECT_GT(one.disc.relative_error, 0);
      EXPECT_THAT(one.sphere.value_or(Sphere()).diameter_mm,
                  testing::AllOf(testing::Ge(0), testing::Lt(1e5)));
    }
  }
}

TEST(Measurement, ACentreThatTheInnerReadingsDoNotBearOutIsUnknown) {
  Balls scene;
  scene.camera.foreground_mm = 900;
  scene.add(sphere_at({200, 160}, 1200, 56));
  EXPECT_TRUE(scene.first().sphere && scene.first().rejected());
  EXPECT_FALSE(has_uneven_depth(scene.first(), scene.depth));
  // The leaves around it bleed over all but its middle.
  cv::Mat middle;
  cv::erode(scene.owner, middle, cv::Mat::ones(5, 5, CV_8U));
  scene.depth.setTo(5000, middle == 0);
  const Detection bled = scene.first();
  EXPECT_EQ(bled.depth_mm, 500);
  EXPECT_FALSE(bled.sphere || bled.foreground.has_value());
}

TEST(Measurement, DepthThatNoBallHasIsUneven) {
  Balls scene;
  scene.add(sphere_at({200, 160}, 400, 70));
  scene.depth.colRange(0, 190) = 9000;
  EXPECT_TRUE(has_uneven_depth(scene.first(), scene.depth));
}

TEST(Measurement, NoFruitIsLargerThanATomatoCanBe) {
  Balls scene;
  scene.add(sphere_at({200, 160}, 900, 250));
  EXPECT_EQ(scene.first().sphere.has_value(), false);
}

TEST(DepthFilter, HolesAreLeftOutOfTheMedian) {
  const Mask mask = box_mask({1, 5}, {0, 0, 1, 5});
  EXPECT_EQ(median_depth(cv::Mat_<std::uint16_t>({0, 0, 0, 500, 502}), mask), 501);
  const cv::Mat holes = cv::Mat::zeros(5, 1, CV_16U);
  const Detection measured = measure_fruit({{mask}}, holes, {.foreground_mm = 900}).at(0);
  EXPECT_FALSE(measured.depth_mm || measured.foreground.has_value() || measured.rejected());
}

TEST(DepthFilter, APictureMustBeBrighterThanTheCutOff) {
  const Mask mask = box_mask({4, 4}, {0, 0, 2, 2});
  const Camera camera{.foreground_intensity = 110};
  EXPECT_EQ(is_foreground(cv::Mat(4, 4, CV_8U, 111), mask, camera), true);
  EXPECT_EQ(is_foreground(cv::Mat(4, 4, CV_8U, 110), mask, camera), false);
  EXPECT_THAT([&] { require_usable_cut_off(cv::Mat(4, 4, CV_16U), camera); },
              FailsWith("foreground_mm"));
  EXPECT_THAT([] { require_usable_cut_off(cv::Mat(4, 4, CV_8U), {.foreground_mm = 900}); },
              FailsWith("no millimetres"));
}

TEST(DepthFilter, DistanceIsLevelAndSquareToTheRail) {
  const Camera camera{.fx = kLens.fx,
                      .fy = kLens.fy,
                      .cx = kLens.cx,
                      .cy = kLens.cy,
                      .yaw_deg = 180,
                      .pitch_deg = 45,
                      .foreground_mm = 900};
  const cv::Mat depth(kSize, CV_16U, 1200);
  // Tilted up, the camera sees what is 1200 mm deep at 850 mm across, and lower down at 1240 mm.
  EXPECT_EQ(is_foreground(depth, box_mask(kSize, {230, 150, 20, 20}), camera), true);
  EXPECT_EQ(is_foreground(depth, box_mask(kSize, {230, 290, 20, 20}), camera), false);
}

}  // namespace
}  // namespace lyco

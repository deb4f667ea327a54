#include "lyco/tracking/merger.h"

#include <map>
#include <set>

#include "lyco/simulate/drive.h"
#include "lyco/simulate/rigs.h"
#include "lyco/testing/support.h"
#include "lyco/tracking/constellation.h"
#include "lyco/tracking/fusion.h"

// Simulated plants and drives, without rendering: each fruit in view is a slightly noisy disc.

namespace lyco {
namespace {

const Grader kGrader({{"green"}, {"half_ripened"}, {"fully_ripened", true}}, std::nullopt);

Camera camera_at(const std::string& name, double height_mm, cv::Vec3d angles = {}) {
  Camera camera = sim::load_rig("paper").cameras.front();
  camera.name = name;
  camera.position_mm[2] = height_mm;
  std::tie(camera.yaw_deg, camera.pitch_deg, camera.roll_deg) =
      std::tie(angles[0], angles[1], angles[2]);
  return camera;
}

Sighting sighting_at(const Camera& camera, const cv::Vec3d& centre, double diameter_mm) {
  const Intrinsics lens = lens_of(camera).value_or(Intrinsics());
  const cv::Point2d pixel = lens.project(centre);
  const double radius = lens.fx * diameter_mm / 2 / centre[2];
  return {.box = cv::Rect2d(pixel.x - radius, pixel.y - radius, 2 * radius, 2 * radius),
          .centre = pixel,
          .radius_px = static_cast<float>(radius),
          .depth_mm = static_cast<float>(centre[2]),
          .diameter_mm = static_cast<float>(diameter_mm)};
}

struct Drive {
  Rig rig{{camera_at("low", 1100)}};
  sim::GreenhouseOptions greenhouse{.length_m = 4, .seed = 5};
  sim::DriveOptions options;
  double missed = 0;
  double holes = 0;  ///< The share of sightings without depth.
  double false_per_frame = 0;
};

class MergerTest : public testing::Test {
 protected:
  /// Fills `frames` and `truth`.
  void record() {
    plants = sim::grow_greenhouse(drive.greenhouse);
    for (const sim::Exposure& exposure :
         sim::plan_drive(drive.greenhouse, drive.rig, drive.options)) {
      SurveyFrame frame{static_cast<int>(frames.size()),
                        {std::to_string(exposure.row), exposure.reported_position_mm,
                         sim::side_name(exposure.side), exposure.heading},
                        drive.rig.cameras[exposure.camera],
                        {1280, 720}};
      const cv::Affine3d camera_from_row = exposure.row_from_camera.inv();
      for (const sim::TrueFruit& fruit : plants.fruit) {
        if (fruit.row == exposure.row) sight(fruit, exposure.side, camera_from_row, frame);
      }
      if (random.chance(drive.false_per_frame)) {
        const cv::Vec3d anywhere(random.uniform(-200, 200), random.uniform(-150, 150), 500);
        frame.sightings.push_back(sighting_at(frame.camera, anywhere, random.uniform(20, 50)));
      }
      frames.push_back(frame);
    }
  }

  void sight(const sim::TrueFruit& fruit, sim::Side side, const cv::Affine3d& camera_from_row,
             SurveyFrame& frame) {
    cv::Vec3d centre = fruit.centre_mm;
    if (fruit.side != side) centre[1] += sim::towards_plants(side) * sim::kRailToRailMm;
    const cv::Vec3d noise(random.normal(1), random.normal(1), random.normal(1));
    const cv::Vec3d seen = (camera_from_row * centre + noise) * (1 + random.normal(0.006));
    Sighting sighting = sighting_at(frame.camera, seen, fruit.diameter_mm + random.normal(1));
    if (seen[2] < 100 || !Box::of({{}, frame.size}).contains(sighting.centre) ||
        random.chance(drive.missed)) {
      return;
    }
    sighting.class_index = fruit.class_index();
    sighting.red_fraction = static_cast<float>(fruit.ripeness);
    sighting.foreground = fruit.side == side;
    if (random.chance(drive.holes)) {
      sighting.depth_mm = sighting.diameter_mm = std::nullopt;
      sighting.foreground = std::nullopt;
    }
    frame.sightings.push_back(sighting);
    if (fruit.side == side) truth[{frame.number, sighting.box.x, sighting.box.y}] = fruit.id;
  }

  Merged merge() {
    if (frames.empty()) record();
    Merger merger(kGrader, {});
    for (const SurveyFrame& frame : frames) merger.add(frame);
    return merger.count();
  }

  /// The true fruit that most of its views show; 0 for none of the near row.
  int true_id(const CountedFruit& fruit) const {
    std::map<int, int> votes;
    for (const auto& [frame, box] : fruit.views) {
      const auto known = truth.find({frame, box.x, box.y});
      ++votes[known == truth.end() ? 0 : known->second];
    }
    return std::ranges::max_element(votes, {}, &std::pair<const int, int>::second)->first;
  }

  /// All but `share` of the fruit are counted once, and lie within `reach_mm` of the truth.
  void expect_each_once(double share = 0.01, double reach_mm = 15) {
    std::set<int> missing;
    const Merged merged = merge();
    for (const auto& [view, id] : truth) missing.insert(id);
    const auto seen = static_cast<double>(missing.size());
    ASSERT_GT(seen, 30);
    int wrong = 0;
    int misplaced = 0;
    for (const CountedFruit& fruit : merged.fruit) {
      const int id = true_id(fruit);
      if (missing.erase(id) == 0) {
        ++wrong;
        continue;
      }
      const sim::TrueFruit& real = plants.fruit_with(id);
      const cv::Point3d centre(fruit.x_mm, fruit.y_mm.value_or(real.centre_mm.y),
                               fruit.z_mm.value_or(0));
      misplaced += static_cast<int>(cv::norm(centre - real.centre_mm) > reach_mm ||
                                    fruit.row != std::to_string(real.row) ||
                                    fruit.side != sim::side_name(real.side));
    }
    EXPECT_LE(wrong + misplaced + std::ssize(missing), std::ceil(share * seen))
        << wrong << " wrong, " << misplaced << " misplaced and " << missing.size() << " missing of "
        << seen;
  }

  template <typename Change>
  void change_frames(const Change& change) {
    record();
    std::ranges::for_each(frames, change);
  }

  Drive drive;
  Random random{3};
  sim::Greenhouse plants;
  std::vector<SurveyFrame> frames;
  std::map<std::tuple<int, int, int>, int> truth;
};

class AtEachStep : public MergerTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override { drive.options.step_mm = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Merger, AtEachStep, testing::Values(20, 100, 250));

TEST_P(AtEachStep, CountsEachNearFruitOnce) { expect_each_once(); }

TEST_P(AtEachStep, HoldsThroughWaitingReversingAndMissedFruit) {
  drive.options.waits = drive.options.reversals = 2;
  drive.missed = 0.1;
  expect_each_once(0.05);
}

TEST_P(AtEachStep, CorrectsSlipAndNoisyPositions) {
  drive.options.slip = 0.08;
  drive.options.position_noise_mm = 15;
  expect_each_once(0.02, 80);
}

TEST_F(MergerTest, WarnsOfMuchSlipOnly) {
  EXPECT_THAT(merge().warnings, IsEmpty());
  for (SurveyFrame& frame : frames) frame.placement.position_mm *= 1.1;
  EXPECT_THAT(merge().warnings, ElementsAre(HasSubstr("wheel seems to have slipped")));
}

TEST_P(AtEachStep, CountsThroughDepthHoles) {
  drive.holes = 0.3;
  expect_each_once(0.05, 25);
}

TEST_F(MergerTest, CountsByParallaxAndGivesNoSizes) {
  drive.holes = 1;
  for (const double step_mm : {20, 100}) {
    drive.options = {.step_mm = step_mm, .position_noise_mm = 5};
    frames.clear();
    truth.clear();
    expect_each_once(0.08, 60);
    for (const CountedFruit& fruit : merge().fruit) EXPECT_EQ(fruit.diameter_mm, std::nullopt);
  }
}

TEST_F(MergerTest, LeavesOutFalseDetections) {
  drive.options = {.step_mm = 50, .waits = 2};
  drive.false_per_frame = 0.5;
  expect_each_once(0.03);
}

TEST_F(MergerTest, AFruitSeenByTwoCamerasIsOne) {
  drive.rig = sim::load_rig("overlapping");
  drive.options.position_noise_mm = 10;
  drive.options.dropped_camera = "1180";
  expect_each_once(0.01, 25);
}

TEST_F(MergerTest, BearsARigThatIsADegreeOut) {
  drive.rig = sim::load_rig("overlapping");
  change_frames([](SurveyFrame& frame) {
    if (frame.camera.name == "1180") frame.camera = camera_at("1180", 1180, {1, -1, 1});
  });
  expect_each_once(0.02, 30);
}

TEST_F(MergerTest, TakesCamerasOneAfterAnother) {
  drive.rig = sim::load_rig("overlapping");
  drive.options = {.slip = 0.04, .position_noise_mm = 5};
  record();
  std::ranges::stable_sort(frames, {}, [](const SurveyFrame& frame) { return frame.camera.name; });
  expect_each_once(0.03, 80);
}

TEST_F(MergerTest, KeepsRowsAndFacesApartInSerpentineOrder) {
  drive.greenhouse = {.rows = 2, .length_m = 2};
  drive.options.faces = sim::Faces::kBoth;
  expect_each_once();
}

TEST_F(MergerTest, TakesTiltedUprightAndTwoWayCameras) {
  drive.rig.cameras = {camera_at("tilted", 900, {15, 25, 0}),
                       camera_at("upright", 1300, {0, 0, 90}),
                       camera_at("back", 1200, {180, -10, 0})};
  drive.rig.cameras[1].position_mm = {120, -80, 1300};
  drive.greenhouse = {.rows = 2, .length_m = 2};
  drive.options.faces = sim::Faces::kBoth;
  expect_each_once(0.02);
}

TEST_F(MergerTest, FollowsPositionsWhereOnlyTheDepthScaleIsALittleOut) {
  drive.greenhouse.length_m = 10;
  change_frames([](SurveyFrame& frame) {
    for (Sighting& one : frame.sightings) one.depth_mm = one.depth_mm.value_or(0) * 1.01F;
  });
  expect_each_once(0.01, 25);
}

TEST_F(MergerTest, AFruitInTwoPiecesOrClassesIsOne) {
  change_frames([](SurveyFrame& frame) {
    for (Sighting piece : std::vector(frame.sightings)) {
      piece.centre.x += piece.radius_px / 4;
      piece.relative_error = 0.1F;
      piece.class_index = 1;
      frame.sightings.push_back(piece);
    }
  });
  expect_each_once();
}

TEST_F(MergerTest, FusesSizeAndRipenessOverViews) {
  change_frames([&](SurveyFrame& frame) {
    if (frame.number % 5 != 0) return;
    for (Sighting& one : frame.sightings) one.class_index = (one.class_index + 1) % 3;
  });
  std::vector<CountedFruit> well_seen = merge().fruit;
  std::erase_if(well_seen, [](const CountedFruit& fruit) { return fruit.views.size() < 5; });
  ASSERT_GT(well_seen.size(), 50);
  for (const CountedFruit& fruit : well_seen) {
    const sim::TrueFruit& real = plants.fruit_with(true_id(fruit));
    EXPECT_NEAR(fruit.diameter_mm.value_or(0), real.diameter_mm, 2);
    EXPECT_EQ(fruit.class_index, real.class_index());
    EXPECT_EQ(fruit.ripe, real.ripe());
    EXPECT_EQ(fruit.quality, "ok");
  }
}

TEST_F(MergerTest, CountingOnTheWayChangesNothing) {
  const Merged whole = merge();
  Merger merger(kGrader, {});
  std::size_t halfway = 0;
  for (const SurveyFrame& frame : frames) {
    merger.add(frame);
    if (frame.number == 20) halfway = merger.count().fruit.size();
  }
  EXPECT_GT(halfway, 0);
  EXPECT_LT(halfway, whole.fruit.size());
  EXPECT_EQ(merger.count().fruit.size(), whole.fruit.size());
}

TEST_F(MergerTest, RefusesPositionsThatTheImagesContradict) {
  using Fault = void (*)(SurveyFrame&);
  const std::vector<std::pair<Fault, const char*>> faults{
      {[](SurveyFrame& frame) { frame.placement.position_mm *= -1; }, "the other way"},
      {[](SurveyFrame& frame) { frame.placement.heading = -1; }, "the other way"},
      {[](SurveyFrame& frame) { frame.placement.position_mm /= 10; }, "in millimetres"},
      {[](SurveyFrame& frame) { frame.placement.position_mm /= 1000; }, "in millimetres"},
      {[](SurveyFrame& frame) { frame.placement.position_mm *= 10; }, "in millimetres"},
      {[](SurveyFrame& frame) { frame.placement.position_mm = 0; }, "stays the same"},
      {[](SurveyFrame& frame) { frame.camera.roll_deg = 90; }, "up or down"}};
  drive.greenhouse.length_m = 2;
  for (const double holes : {0, 1}) {
    drive.holes = holes;
    frames.clear();
    record();
    for (const std::vector<SurveyFrame> sound = frames; const auto& [fault, cause] : faults) {
      frames = sound;
      std::ranges::for_each(frames, fault);
      EXPECT_THAT([&] { merge(); }, FailsWith("row 1", "camera \"low\"", "contradict", cause));
    }
  }
}

TEST_F(MergerTest, FindsAHeadingThatWasNotGiven) {
  drive.holes = 1;
  change_frames([](SurveyFrame& frame) { frame.placement.heading = -1; });
  for (int round = 0; round < 2; ++round) {
    find_heading(frames);
    EXPECT_EQ(frames.back().placement.heading, 1);
  }
}

TEST(Merger, TouchingFruitInARegularLineStayApart) {
  for (const double diameter : {22, 70}) {
    const Camera camera = camera_at("one", 0);
    Merger merger(kGrader, {});
    for (int frame = 0; frame < 20; ++frame) {
      SurveyFrame next{frame, {.row = "1", .position_mm = 90.0 * frame}, camera, {1280, 720}};
      for (int i = 0; i < 12; ++i) {
        const double x = 400 + diameter * i - next.placement.position_mm;
        if (std::abs(x) < 340) next.sightings.push_back(sighting_at(camera, {x, 0, 500}, diameter));
      }
      merger.add(next);
    }
    EXPECT_EQ(merger.count().fruit.size(), 12);
  }
}

TEST(Merger, AGlimpseCountsOnlyIfALeafHidTheFruitOtherwise) {
  for (const auto& [surface_mm, count] : {std::pair(350, 1), std::pair(480, 0)}) {
    const Camera camera = camera_at("one", 0);
    const cv::Mat depth(720, 1280, CV_16U, cv::Scalar(surface_mm));
    Merger merger(kGrader, {});
    for (int frame = 0; frame < 9; ++frame) {
      SurveyFrame next{frame, {.row = "1", .position_mm = 60.0 * frame}, camera, depth.size()};
      next.coarse_depth = coarse_depth(depth, camera);
      if (frame == 4) next.sightings.push_back(sighting_at(camera, {0, 0, 500}, 60));
      merger.add(next);
    }
    EXPECT_EQ(merger.count().fruit.size(), count);
  }
}

TEST(Merger, NamesTheUsdaStages) {
  std::vector<std::string> stages;
  for (const float red : {0.0F, 0.05F, 0.2F, 0.5F, 0.8F, 1.0F})
    stages.emplace_back(usda_stage(red));
  EXPECT_THAT(stages, ElementsAre("green", "breaker", "turning", "pink", "light_red", "red"));
}

}  // namespace
}  // namespace lyco

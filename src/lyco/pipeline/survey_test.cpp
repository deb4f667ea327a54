#include "lyco/pipeline/survey.h"

#include <map>
#include <set>

#include "lyco/simulate/drive.h"
#include "lyco/simulate/rigs.h"
#include "lyco/testing/support.h"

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

/// The coarse depth of foliage that stands this far from the rail.
cv::Mat foliage_at(double distance_mm, const Camera& camera, const cv::Matx33d& row_from_camera) {
  const Intrinsics lens = lens_of(camera).value_or(Intrinsics());
  cv::Mat_<std::uint16_t> depth(27, 48);
  const double pixels = 1.0 * camera.width / depth.cols;
  for (int at = 0; at < depth.size().area(); ++at) {
    const cv::Point sample(at % depth.cols, at / depth.cols);
    const cv::Vec3d ray =
        lens.back_project(pixels * (cv::Point2d(sample) + cv::Point2d(.5, .5)), 1);
    depth(sample) = cvRound(distance_mm / std::max(std::abs((row_from_camera * ray)[1]), 0.2));
  }
  return coarse_depth(depth, camera);
}

FrameResult frame_at(const Camera& camera, Place place, std::size_t number) {
  return {.frame = {.name = std::to_string(number), .camera = camera, .place = std::move(place)},
          .size = image_size_of(camera)};
}

SurveyResult count_frames(const std::vector<FrameResult>& frames,
                          SourceKind kind = SourceKind::kFramesTable) {
  Survey survey(kGrader, {}, kind);
  for (const FrameResult& frame : frames) survey.add(frame);
  return survey.result({});
}

struct SimulatedDrive {
  Rig rig{{camera_at("low", 1100)}};
  double mount_error_deg = 0;
  sim::GreenhouseOptions greenhouse{.length_m = 4, .seed = 5};
  sim::DriveOptions options;
  double missed = 0;
  double holes = 0;  ///< The share of sightings without depth. With 1, the frames have none.
  double false_per_frame = 0;
};

class TrolleyTest : public testing::Test {
 protected:
  /// Fills `frames` and `truth` anew.
  void record() {
    frames.clear();
    truth.clear();
    plants = sim::grow_greenhouse(drive.greenhouse);
    true_rig = sim::mount_badly(drive.rig, drive.mount_error_deg, drive.greenhouse.seed);
    exposures = sim::plan_drive(drive.greenhouse, true_rig, drive.options);
    for (const sim::Exposure& exposure : exposures) {
      const Camera& camera = drive.rig.cameras[exposure.camera];
      FrameResult frame = frame_at(camera,
                                   {std::to_string(exposure.row), exposure.reported_position_mm,
                                    sim::side_name(exposure.side), exposure.heading},
                                   frames.size());
      if (drive.holes < 1) {
        frame.coarse_depth =
            foliage_at(sim::kRailToStemsMm, camera, exposure.row_from_camera.rotation());
      }
      const cv::Affine3d camera_from_row = exposure.row_from_camera.inv();
      for (const sim::TrueFruit& fruit : plants.fruit) {
        if (fruit.row == exposure.row) sight(fruit, exposure.side, camera_from_row, frame);
      }
      if (random.chance(drive.false_per_frame)) {
        const cv::Vec3d anywhere(random.uniform(-200, 200), random.uniform(-150, 150), 500);
        frame.sightings.push_back(sighting_at(camera, anywhere, random.uniform(20, 50)));
      }
      frames.push_back(frame);
    }
  }

  /// Where it hangs against the rail of `side`.
  cv::Vec3d seen_from(const sim::TrueFruit& fruit, sim::Side side) const {
    cv::Vec3d centre = fruit.centre_mm;
    if (fruit.side != side)
      centre[1] += sim::towards_plants(side) * drive.greenhouse.rail_to_rail_mm();
    return centre;
  }

  void sight(const sim::TrueFruit& fruit, sim::Side side, const cv::Affine3d& camera_from_row,
             FrameResult& frame) {
    const cv::Vec3d noise(random.normal(1), random.normal(1), random.normal(1));
    const cv::Vec3d seen =
        (camera_from_row * seen_from(fruit, side) + noise) * (1 + random.normal(0.006));
    Sighting sighting = sighting_at(frame.frame.camera, seen, fruit.diameter_mm + random.normal(1));
    if (seen[2] < 100 || !Box::of({{}, frame.size}).contains(sighting.centre) ||
        random.chance(drive.missed)) {
      return;
    }
    const bool is_near = fruit.side == side || drive.greenhouse.single_row;
    sighting.class_index = fruit.class_index();
    sighting.red_fraction = static_cast<float>(fruit.ripeness);
    sighting.foreground = is_near;
    if (random.chance(drive.holes)) {
      sighting.depth_mm = sighting.diameter_mm = std::nullopt;
      sighting.foreground = std::nullopt;
    }
    frame.sightings.push_back(sighting);
    if (is_near) truth[{frame.frame.name, sighting.box.x, sighting.box.y}] = fruit.id;
  }

  const SurveyResult& count() {
    if (frames.empty()) record();
    result = count_frames(frames, kind);
    return result;
  }

  /// The true fruit that most of its views show; 0 for none of the near row.
  int true_id(const CountedFruit& fruit) const {
    std::map<int, int> votes;
    for (const auto& [frame, box] : fruit.views) {
      const auto known = truth.find({result.counted.frames[frame].name, box.x, box.y});
      ++votes[known == truth.end() ? 0 : known->second];
    }
    return std::ranges::max_element(votes, {}, &std::pair<const int, int>::second)->first;
  }

  bool is_misplaced(const CountedFruit& fruit, const sim::TrueFruit& real, double reach_mm) const {
    const sim::Side side =
        drive.greenhouse.single_row && fruit.side == "left" ? sim::Side::kLeft : real.side;
    const cv::Vec3d place = seen_from(real, side);
    const cv::Vec3d centre(fruit.x_mm, fruit.y_mm.value_or(place[1]), fruit.z_mm.value_or(0));
    return cv::norm(centre - place) > reach_mm || fruit.row != std::to_string(real.row) ||
           fruit.side != sim::side_name(side);
  }

  /// All but `share` of the fruit are counted once, and lie within `reach_mm` of the truth.
  void expect_each_once(double share = 0.01, double reach_mm = 15) {
    count();
    std::set<int> missing;
    for (const auto& [view, id] : truth) missing.insert(id);
    const auto seen = static_cast<double>(missing.size());
    ASSERT_GT(seen, 30);
    std::vector<std::string> faults;
    const auto note = [&](const char* fault, int id, const cv::Point3d& at) {
      faults.push_back(fmt::format("{} {} at {:.0f}, {:.0f}, {:.0f}", fault, id, at.x, at.y, at.z));
    };
    for (const CountedFruit& fruit : result.counted.fruit) {
      const int id = true_id(fruit);
      const cv::Point3d at(fruit.x_mm, fruit.y_mm.value_or(0), fruit.z_mm.value_or(0));
      if (missing.erase(id) == 0) {
        note("wrong", id, at);
      } else if (is_misplaced(fruit, plants.fruit_with(id), reach_mm)) {
        note("misplaced", id, at);
      }
    }
    for (const int id : missing) note("missing", id, plants.fruit_with(id).centre_mm);
    EXPECT_LE(faults.size(), std::ceil(share * seen)) << testing::PrintToString(faults);
  }

  template <typename Change>
  void change_frames(const Change& change) {
    record();
    std::ranges::for_each(frames, change);
  }

  template <typename Change>
  void change_places(const Change& change) {
    change_frames([&](FrameResult& frame) { change(place_of(frame)); });
  }

  static Place& place_of(FrameResult& frame) {
    std::optional<Place>& place = frame.frame.place;
    return place ? *place : place.emplace();
  }

  void scale_depth(float factor) {
    change_frames([&](FrameResult& frame) {
      frame.coarse_depth *= factor;
      for (Sighting& one : frame.sightings) one.depth_mm = one.depth_mm.value_or(0) * factor;
    });
  }

  /// Row 1 has its count, and row 2 has none, for this cause.
  void expect_second_row_lost(const char* cause) {
    const std::vector<PlotSum>& plots = count().sums.plots;
    ASSERT_EQ(plots.size(), 2);
    EXPECT_GT(plots[0].whole.count, 30);
    EXPECT_EQ(plots[0].problem, "");
    EXPECT_EQ(plots[1].whole.count, std::nullopt);
    EXPECT_THAT(plots[1].problem, HasSubstr(cause));
  }

  SimulatedDrive drive;
  SourceKind kind = SourceKind::kFramesTable;
  Random random{3};
  sim::Greenhouse plants;
  Rig true_rig;
  std::vector<sim::Exposure> exposures;
  std::vector<FrameResult> frames;
  std::map<std::tuple<std::string, int, int>, int> truth;
  SurveyResult result;
};

class AtEachStep : public TrolleyTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override { drive.options.step_mm = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Trolley, AtEachStep, testing::Values(20, 100, 250));

TEST_P(AtEachStep, CountsEachNearFruitOnce) {
  expect_each_once();
  EXPECT_THAT(result.warnings, IsEmpty());
}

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

TEST_F(TrolleyTest, WarnsOfMuchSlipOnly) {
  EXPECT_THAT(count().warnings, IsEmpty());
  change_places([](Place& place) { place.position_mm *= 1.1; });
  EXPECT_THAT(count().warnings, ElementsAre(HasSubstr("wheel seems to have slipped")));
}

TEST_P(AtEachStep, CountsThroughDepthHoles) {
  drive.holes = 0.3;
  expect_each_once(0.05, 25);
}

TEST_F(TrolleyTest, CountsByParallaxAndGivesNoSizes) {
  drive.holes = 1;
  for (const double step_mm : {20, 100}) {
    drive.options = {.step_mm = step_mm, .position_noise_mm = 5};
    record();
    expect_each_once(0.08, 60);
    EXPECT_THAT(result.warnings, IsEmpty());
    for (const CountedFruit& fruit : result.counted.fruit)
      EXPECT_EQ(fruit.diameter_mm, std::nullopt);
  }
}

TEST_F(TrolleyTest, LeavesOutFalseDetections) {
  drive.options = {.step_mm = 50, .waits = 2};
  drive.false_per_frame = 0.5;
  expect_each_once(0.03);
}

TEST_F(TrolleyTest, AFruitSeenByTwoCamerasIsOne) {
  drive.rig = sim::load_rig("overlapping");
  drive.options.position_noise_mm = 10;
  drive.options.dropped_camera = "1180";
  expect_each_once(0.01, 25);
}

TEST_F(TrolleyTest, BearsARigThatIsADegreeOut) {
  drive.rig = sim::load_rig("overlapping");
  change_frames([](FrameResult& frame) {
    Camera& camera = frame.frame.camera;
    if (camera.name == "1180") camera = camera_at("1180", 1180, {1, -1, 1});
  });
  expect_each_once(0.02, 30);
}

TEST_F(TrolleyTest, TakesCamerasOneAfterAnother) {
  drive.rig = sim::load_rig("overlapping");
  drive.options = {.slip = 0.04, .position_noise_mm = 5};
  record();
  std::ranges::stable_sort(frames, {},
                           [](const FrameResult& one) { return one.frame.camera.name; });
  expect_each_once(0.03, 80);
}

TEST_F(TrolleyTest, KeepsRowsAndFacesApartInSerpentineOrder) {
  drive.greenhouse = {.rows = 2, .length_m = 2};
  drive.options.faces = sim::Faces::kBoth;
  expect_each_once();
  EXPECT_FALSE(result.both_faces_merged);
  EXPECT_FALSE(result.both_faces_unmerged);
}

TEST_F(TrolleyTest, TakesTiltedUprightAndTwoWayCameras) {
  drive.rig.cameras = {camera_at("tilted", 900, {15, 25, 0}),
                       camera_at("upright", 1300, {0, 0, 90}),
                       camera_at("back", 1200, {180, -10, 0})};
  drive.rig.cameras[1].position_mm = {120, -80, 1300};
  drive.greenhouse = {.rows = 2, .length_m = 2};
  drive.options.faces = sim::Faces::kBoth;
  expect_each_once(0.02);
}

TEST_F(TrolleyTest, FollowsPositionsWhereOnlyTheDepthScaleIsALittleOut) {
  drive.greenhouse.length_m = 10;
  scale_depth(1.01F);
  expect_each_once(0.01, 25);
}

TEST_F(TrolleyTest, AFruitInTwoPiecesOrClassesIsOne) {
  change_frames([](FrameResult& frame) {
    for (Sighting piece : std::vector(frame.sightings)) {
      piece.centre.x += piece.radius_px / 4;
      piece.relative_error = 0.1F;
      piece.class_index = 1;
      frame.sightings.push_back(piece);
    }
  });
  expect_each_once();
}

TEST_F(TrolleyTest, FusesSizeAndRipenessOverViews) {
  change_frames([](FrameResult& frame) {
    if (std::stoi(frame.frame.name) % 5 != 0) return;
    for (Sighting& one : frame.sightings) one.class_index = (one.class_index + 1) % 3;
  });
  std::vector<CountedFruit> well_seen = count().counted.fruit;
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

TEST_F(TrolleyTest, CountingOnTheWayChangesNothing) {
  const int whole = count().sums.fruit_count;
  Survey survey(kGrader, {});
  int halfway = 0;
  for (const FrameResult& frame : frames) {
    survey.add(frame);
    if (frame.frame.name == "20") halfway = survey.result({}).sums.fruit_count;
  }
  EXPECT_GT(halfway, 0);
  EXPECT_LT(halfway, whole);
  EXPECT_EQ(survey.result({}).sums.fruit_count, whole);
}

TEST_F(TrolleyTest, RefusesPositionsThatTheImagesContradict) {
  using Fault = void (*)(FrameResult&);
  const std::vector<std::pair<Fault, const char*>> faults{
      {[](FrameResult& frame) { place_of(frame).position_mm *= -1; }, "the other way"},
      {[](FrameResult& frame) { place_of(frame).heading = -1; }, "the other way"},
      {[](FrameResult& frame) { place_of(frame).position_mm /= 10; }, "in millimetres"},
      {[](FrameResult& frame) { place_of(frame).position_mm /= 1000; }, "in millimetres"},
      {[](FrameResult& frame) { place_of(frame).position_mm *= 10; }, "in millimetres"},
      {[](FrameResult& frame) { place_of(frame).position_mm = 0; }, "stays the same"},
      {[](FrameResult& frame) { frame.frame.camera.roll_deg = 90; }, "up or down"}};
  drive.greenhouse.length_m = 2;
  for (const double holes : {0, 1}) {
    drive.holes = holes;
    record();
    for (const std::vector<FrameResult> sound = frames; const auto& [fault, cause] : faults) {
      frames = sound;
      std::ranges::for_each(frames, fault);
      EXPECT_THAT([&] { count(); }, FailsWith("row 1", "camera \"low\"", "contradict", cause))
          << "holes " << holes;
    }
  }
}

TEST_F(TrolleyTest, FindsAHeadingThatWasNotGiven) {
  drive.holes = 1;
  change_places([](Place& place) { place.heading = -1; });
  kind = SourceKind::kPaperNames;
  expect_each_once(0.08, 60);
  Survey survey(kGrader, {}, kind);
  for (const FrameResult& frame : frames) survey.add(frame);
  for (int round = 0; round < 2; ++round) EXPECT_GT(survey.result({}).counted.fruit.at(0).y_mm, 0);
}

TEST(Trolley, TouchingFruitInARegularLineStayApart) {
  for (const double diameter : {22, 70}) {
    const Camera camera = camera_at("one", 0);
    std::vector<FrameResult> frames;
    for (int stop = 0; stop < 20; ++stop) {
      FrameResult& next = frames.emplace_back(frame_at(camera, {"1", 90.0 * stop}, stop));
      next.coarse_depth = foliage_at(500, camera, trolley_from_camera(camera).rotation());
      for (int i = 0; i < 12; ++i) {
        const double x = 400 + diameter * i - 90 * stop;
        if (std::abs(x) < 340) next.sightings.push_back(sighting_at(camera, {x, 0, 500}, diameter));
      }
    }
    EXPECT_EQ(count_frames(frames).sums.fruit_count, 12);
  }
}

TEST(Trolley, AGlimpseCountsOnlyIfALeafHidTheFruitOtherwise) {
  for (const auto& [surface_mm, count] : {std::pair(350, 1), std::pair(480, 0)}) {
    const Camera camera = camera_at("one", 0);
    std::vector<FrameResult> frames;
    for (int stop = 0; stop < 9; ++stop) {
      frames.emplace_back(frame_at(camera, {"1", 60.0 * stop}, stop)).coarse_depth =
          foliage_at(surface_mm, camera, trolley_from_camera(camera).rotation());
    }
    frames[4].sightings.push_back(sighting_at(camera, {0, 0, 500}, 60));
    EXPECT_EQ(count_frames(frames).sums.fruit_count, count);
  }
}

class OnEachSeed : public TrolleyTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    drive.greenhouse.seed = GetParam();
    drive.missed = 0.1;
    drive.options.position_noise_mm = 5;
  }

  void expect_mounts_found() const {
    for (std::size_t i = 0; const Camera& found : result.cameras) {
      const Camera& real = true_rig.cameras.at(i++);
      // Motion shows where the rail runs in the camera's axes, and no turn about the rail.
      const cv::Matx33d apart =
          trolley_from_camera(found).rotation() - trolley_from_camera(real).rotation();
      EXPECT_LT(cv::norm(apart.row(0)), kDegree) << found.name;
      EXPECT_THAT(result.warnings,
                  Contains(testing::AllOf(HasSubstr(found.name), HasSubstr(rotation_line(found)))));
    }
  }
};
INSTANTIATE_TEST_SUITE_P(Trolley, OnEachSeed, testing::Values(21, 22, 23));

TEST_P(OnEachSeed, FindsHowOverlappingCamerasHang) {
  drive.rig = sim::load_rig("overlapping");
  drive.mount_error_deg = 10;
  expect_each_once(0.03, 50);
  ASSERT_EQ(result.cameras.size(), 4);
  expect_mounts_found();
  for (std::size_t i = 0; const Camera& found : result.cameras)
    EXPECT_NEAR(found.pitch_deg, true_rig.cameras[i++].pitch_deg, 3) << found.name;
}

TEST_P(OnEachSeed, FindsHowALoneCameraIsTurnedAgainstTheRail) {
  drive.mount_error_deg = 10;
  for (const double holes : {0, 1}) {
    drive.holes = holes;
    record();
    // Its pitch changes no motion, and 10 degrees of it move a fruit by a fifth of its distance.
    expect_each_once(holes == 0 ? 0.03 : 0.08, 150);
    ASSERT_EQ(result.cameras.size(), 1);
    expect_mounts_found();
  }
}

TEST_P(OnEachSeed, LeavesSoundMountsAlone) {
  drive.rig = sim::load_rig("overlapping");
  EXPECT_THAT(count().warnings, IsEmpty());
}

TEST_P(OnEachSeed, MatchesASecondPassWhoseZeroHasMoved) {
  drive.options.passes = 2;
  for (const double shift_mm : {-60, 400, 1500}) {
    drive.options.zero_shift_mm = shift_mm;
    record();
    expect_each_once(0.02, 25);
    EXPECT_THAT(result.counted.doubts, IsEmpty());
  }
}

TEST_P(OnEachSeed, CountsASingleRowOnceFromBothFaces) {
  drive.greenhouse.single_row = true;
  drive.options.faces = sim::Faces::kBoth;
  expect_each_once(0.02, 25);
  EXPECT_TRUE(result.both_faces_merged);
  EXPECT_FALSE(result.both_faces_unmerged);
}

TEST_F(TrolleyTest, SaysThatBothFacesCannotBeMergedWithoutDepth) {
  drive.greenhouse = {.length_m = 2, .single_row = true};
  drive.options.faces = sim::Faces::kBoth;
  drive.holes = 1;
  EXPECT_TRUE(count().both_faces_unmerged);
  EXPECT_FALSE(result.both_faces_merged);
}

TEST_F(TrolleyTest, FacesWithoutANameFollowFromWhereTheCameraLooks) {
  drive.greenhouse.length_m = 2;
  drive.options.faces = sim::Faces::kBoth;
  change_places([](Place& place) { place.side.clear(); });
  expect_each_once();
  EXPECT_EQ(result.sums.plots.at(0).by_side.size(), 2);
}

class WithAndWithoutDepth : public TrolleyTest, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override { drive.holes = GetParam() ? 0 : 1; }

  void expect_each_once_roughly() { expect_each_once(GetParam() ? 0.01 : 0.08, 60); }
};
INSTANTIATE_TEST_SUITE_P(Trolley, WithAndWithoutDepth, testing::Bool());

TEST_P(WithAndWithoutDepth, AStuckEncoderCostsOnlyItsRow) {
  drive.greenhouse.rows = 2;
  for (const double stuck_from_mm : {0, 2000}) {
    change_places([&](Place& place) {
      if (place.row == "2") place.position_mm = std::min(place.position_mm, stuck_from_mm);
    });
    expect_second_row_lost("position_mm stays the same");
  }
}

TEST_P(WithAndWithoutDepth, ACounterThatWrapsRoundIsNamed) {
  drive.greenhouse.rows = 2;
  change_places([](Place& place) {
    if (place.row == "2") place.position_mm = std::fmod(place.position_mm, 2048);
  });
  expect_second_row_lost("wrap round");
}

TEST_P(WithAndWithoutDepth, ShuffledFramesAreSorted) {
  record();
  random.shuffle(frames);
  expect_each_once_roughly();
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_P(WithAndWithoutDepth, SwappedCamerasAreNamedAndCountEachFruitOnce) {
  drive.rig.cameras = {camera_at("low", 930), camera_at("high", 1180)};
  const int sound = count().sums.fruit_count;
  for (FrameResult& frame : frames)
    frame.frame.camera = drive.rig.cameras[frame.frame.camera.name == "low" ? 1 : 0];
  EXPECT_NEAR(count().sums.fruit_count, sound, 0.03 * sound);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("names are swapped")));
}

TEST_P(WithAndWithoutDepth, AnEmptyNearRowCountsNoneOfTheRowBehind) {
  drive.greenhouse.rows = 2;
  for (const bool has_cut_off : {true, false}) {
    if (!has_cut_off) drive.rig.cameras[0].foreground_mm.reset();
    change_frames([&](FrameResult& frame) {
      std::erase_if(frame.sightings, [&](const Sighting& one) {
        return place_of(frame).row == "2" &&
               truth.erase({frame.frame.name, one.box.x, one.box.y}) > 0;
      });
      if (has_cut_off) return;
      for (Sighting& one : frame.sightings) one.foreground.reset();
    });
    EXPECT_EQ(count().sums.plots.at(1).whole.count, 0) << "cut-off " << has_cut_off;
  }
}

TEST_F(TrolleyTest, ADepthUnitThatIsOutIsNamed) {
  for (const float factor : {1.3F, 1 / 1.3F}) {
    scale_depth(factor);
    EXPECT_THAT([&] { count(); }, FailsWith("row 1", "depth_unit_mm"));
  }
}

TEST_F(TrolleyTest, ASlipWithoutDepthMakesWhatFollowsDoubtful) {
  drive.holes = 1;
  drive.greenhouse.length_m = 6;
  change_places([](Place& place) {
    place.position_mm += 0.8 * std::clamp(place.position_mm - 3000, 0.0, 800.0);
  });
  ASSERT_EQ(count().counted.doubts.size(), 1);
  EXPECT_NEAR(result.counted.doubts[0].start_mm, 3000, 400);
  EXPECT_THAT(result.sums.plots.at(0).problem, HasSubstr("slip"));
}

class PoseTest : public WithAndWithoutDepth {
 protected:
  /// The camera is carried up and down the plants, and each frame has its true pose.
  template <typename Change>
  void record_poses(const Change& change) {
    drive.greenhouse.length_m = 2;
    drive.options = {.step_mm = 60, .hand = sim::HandOptions{.walk = sim::Walk::kSweep}};
    record();
    for (std::size_t i = 0; FrameResult& frame : frames) {
      const cv::Affine3d pose = change(exposures[i++].row_from_camera);
      std::ranges::copy(pose.matrix.val, place_of(frame).pose.emplace().begin());
    }
  }
};
INSTANTIATE_TEST_SUITE_P(Robot, PoseTest, testing::Bool());

TEST_P(PoseTest, CountsFromTheCallersPoses) {
  record_poses(std::identity());
  expect_each_once_roughly();
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_P(PoseTest, RefusesPosesInMetresOrTheWrongWayRound) {
  record_poses([](const cv::Affine3d& pose) {
    return cv::Affine3d(pose.rotation(), pose.translation() / 1000);
  });
  EXPECT_THAT([&] { count(); }, FailsWith("row 1", "poses", "millimetres"));
  record_poses(
      [](const cv::Affine3d& pose) { return cv::Affine3d(pose.rotation(), -pose.translation()); });
  EXPECT_THAT([&] { count(); }, FailsWith("row 1", "poses", "the other way"));
}

}  // namespace
}  // namespace lyco

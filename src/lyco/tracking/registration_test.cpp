#include "lyco/tracking/registration.h"

#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// A track's only view has the number of its fruit as its frame.
class RegistrationTest : public testing::TestWithParam<int> {
 protected:
  cv::Vec3d scatter(double deviation) {
    return {random.normal(deviation), random.normal(deviation), random.normal(deviation)};
  }

  /// Trusses of five along six metres.
  std::vector<Track> grow_row() {
    std::vector<Track> row;
    for (int truss = 0; truss < 30; ++truss) {
      cv::Vec3d at(random.uniform(0, 6000), random.uniform(420, 580), random.uniform(800, 1400));
      const cv::Vec3d stalk = cv::normalize(scatter(1));
      for (int i = 0; i < 5; ++i) {
        at += 55 * cv::normalize(stalk + scatter(0.5));
        row.push_back({.centre_mm = at,
                       .covariance = cv::Matx33d::eye() * 4,
                       .radius_mm = random.uniform(18, 30),
                       .relative_distance_error = 0.01,
                       .views = {{&sighting, static_cast<int>(row.size())}}});
      }
    }
    return row;
  }

  /// Four in five of them, moved and a little stretched along the row.
  std::vector<Track> seen_again(std::vector<Track> row, const cv::Vec3d& offset, double stretch) {
    std::erase_if(row, [&](const Track& /*track*/) { return random.chance(0.2); });
    for (Track& track : row) {
      track.centre_mm += offset + scatter(2) + cv::Vec3d(stretch * track.centre_mm[0], 0, 0);
      track.radius_mm *= 1 + random.normal(0.02);
    }
    sort_along_row(row);
    return row;
  }

  Random random{static_cast<std::uint64_t>(GetParam())};
  Sighting sighting;
  Reach reach{{3000, 300, 300}};
};
INSTANTIATE_TEST_SUITE_P(Seeds, RegistrationTest, testing::Range(0, 5));

TEST_P(RegistrationTest, FindsAnOffsetThatChangesAlongTheRow) {
  const std::vector<Track> row = grow_row();
  const cv::Vec3d offset(random.uniform(-2500, 2500), random.normal(80), random.normal(80));
  const double stretch = random.uniform(-0.02, 0.02);
  const std::vector<Track> first = seen_again(row, {}, 0);
  const std::vector<Track> second = seen_again(row, offset, stretch);
  const Registration registration = register_tracks(first, second, reach);

  const auto number = [](const Track& track) { return track.views.front().frame; };
  const auto shared = std::ranges::count_if(first, [&](const Track& track) {
    return std::ranges::count(second, number(track), number) > 0;
  });
  const auto right = std::ranges::count_if(registration.pairs, [&](const Registration::Pair& pair) {
    return number(first[pair.first]) == number(second[pair.second]);
  });
  EXPECT_GE(right, 0.95 * static_cast<double>(shared));
  EXPECT_LE(std::ssize(registration.pairs) - right, 0.03 * static_cast<double>(shared));
  const cv::Vec3d midway = offset + cv::Vec3d(3000 * stretch, 0, 0);
  EXPECT_LT(cv::norm(registration.offset_near(3000 + midway[0]).value_or(cv::Vec3d()) - midway),
            15);
}

TEST_P(RegistrationTest, PairsNothingOfAnotherRow) {
  const std::vector<Track> first = seen_again(grow_row(), {}, 0);
  const Registration registration = register_tracks(first, seen_again(grow_row(), {}, 0), reach);
  EXPECT_THAT(registration.pairs, IsEmpty());
  EXPECT_EQ(registration.offset_near(0), std::nullopt);
  EXPECT_THAT(register_tracks(first, {}, reach).pairs, IsEmpty());
  EXPECT_THAT(register_tracks({}, first, reach).pairs, IsEmpty());
}

TEST_P(RegistrationTest, KeepsToItsReach) {
  const std::vector<Track> row = grow_row();
  const std::vector<Track> first = seen_again(row, {}, 0);
  EXPECT_THAT(register_tracks(first, seen_again(row, {0, 0, 400}, 0), reach).pairs, IsEmpty());
  reach.allows = [](const Track& a, const Track& /*b*/) { return a.centre_mm[0] < 3000; };
  const Registration half = register_tracks(first, seen_again(row, {}, 0), reach);
  EXPECT_THAT(half.pairs, Not(IsEmpty()));
  for (const Registration::Pair& pair : half.pairs) EXPECT_LT(first[pair.first].centre_mm[0], 3000);
}

}  // namespace
}  // namespace lyco

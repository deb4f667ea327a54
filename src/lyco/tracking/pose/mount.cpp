#include "lyco/tracking/pose/mount.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lyco/core/statistics.h"
#include "lyco/core/table.h"
#include "lyco/tracking/pose/fruit_flow.h"

namespace lyco {
namespace {

/// A linear least-squares problem, with a prior at zero.
class Regression {
 public:
  Regression(int unknowns, double prior_error)
      : information_(cv::Mat_<double>::eye(unknowns, unknowns) / square(prior_error)),
        pull_(unknowns, 1, 0.0) {}

  /// `value` is the sum of the unknowns at `places` times their `factors`.
  void add(cv::Vec2i places, cv::Vec2d factors, double value, double variance) {
    for (const int i : {0, 1}) {
      pull_(places[i]) += factors[i] * value / variance;
      for (const int j : {0, 1})
        information_(places[i], places[j]) += factors[i] * factors[j] / variance;
    }
  }

  cv::Mat_<double> estimates() const { return cv::Mat(information_.inv() * pull_); }
  double error_of(int place) const {
    return std::sqrt(cv::Mat_<double>(information_.inv())(place, place));
  }

 private:
  cv::Mat_<double> information_;
  cv::Mat_<double> pull_;
};

constexpr double kMountErrorRad = 8 * kDegree;

/// Cauchy's weight, as a variance.
double robust_variance(double residual, double error) {
  return square(error) + square(residual) / 4;
}

/// By `turn`, about the trolley's axes.
void turn_camera(Camera& camera, const cv::Vec3d& turn) {
  // The rotation is yaw * pitch * roll, about z, x and y.
  const cv::Matx33d rotation = cv::Affine3d(turn).rotation() *
                               trolley_from_camera(camera).rotation() *
                               trolley_from_camera({}).rotation().t();
  const auto nearest = [](double radians, double old_deg) {
    return round_to(old_deg + std::remainder(radians / kDegree - old_deg, 360), 1);
  };
  camera.yaw_deg = nearest(std::atan2(-rotation(0, 1), rotation(1, 1)), camera.yaw_deg);
  camera.pitch_deg = nearest(std::asin(rotation(2, 1)), camera.pitch_deg);
  camera.roll_deg = nearest(std::atan2(-rotation(2, 0), rotation(2, 2)), camera.roll_deg);
}

using FramePair = std::pair<const TrackedFrame*, const TrackedFrame*>;

/// Far enough apart for the direction between them to be clear.
std::vector<FramePair> sample_pairs(const std::vector<const Drive*>& drives) {
  constexpr std::size_t kMostPairs = 150;
  constexpr double kLeastWayMm = 80;
  std::vector<FramePair> all;
  for (const Drive* drive : drives) {
    for (const TrackedFrame* from = drive->front(); const TrackedFrame* to : *drive) {
      const double way_mm = std::abs(to->place.position_mm - from->place.position_mm);
      if (way_mm < kLeastWayMm) continue;
      if (way_mm < kPassGapMm && from->sightings.size() > 1 && to->sightings.size() > 1)
        all.emplace_back(from, to);
      from = to;
    }
  }
  std::vector<FramePair> sample;
  const std::size_t count = std::min(all.size(), kMostPairs);
  sample.reserve(count);
  for (std::size_t i = 0; i < count; ++i) sample.push_back(all[i * all.size() / count]);
  return sample;
}

/// The unknowns are how far the rail leads along y and z for each step along x, in the trolley's
/// axes.
void add_flow(const FruitFlow& flow, int heading, const cv::Vec2d& guess, Regression& slopes) {
  const cv::Vec3d to_trolley(heading, heading, 1);
  const auto add = [&](const cv::Vec2d& factors, double value, double error) {
    slopes.add({0, 1}, factors, value, robust_variance(value - factors.dot(guess), error));
  };
  for (const auto& [before, after] : flow.pairs) {
    const double error = before.size * std::sqrt(0.01 + square(before.sighting->relative_error) +
                                                 square(after.sighting->relative_error));
    // The rail lies in the plane of the two rays.
    const cv::Vec3d normal = before.direction.cross(after.direction).mul(to_trolley);
    add({normal[1], normal[2]}, -normal[0], error);
    if (!before.distance_mm || !after.distance_mm) continue;
    const cv::Vec3d move =
        (before.direction * *before.distance_mm - after.direction * *after.distance_mm)
            .mul(to_trolley);
    add({move[0], 0}, move[1], (0.015 + error) * *before.distance_mm);
  }
}

/// A track as its camera's rail sees it: across and up.
cv::Vec2d from_rail(const Track& track) {
  const cv::Vec3d way = track.centre_mm - track.path->viewpoints.front().pose.translation();
  return {way[1] * track.path->facing, way[2]};
}

bool tells_pitch(const Track& track) {
  return track.views.size() > 1 && track.row_distance < 1.5 && track.relative_distance_error < 0.06;
}

/// The unknowns are by how much each camera looks higher than was thought.
class PitchFit {
 public:
  explicit PitchFit(int cameras) : fit_(cameras, kMountErrorRad) {}

  /// A camera that looks higher sees an upright row lean away.
  void add_row(int camera, const std::vector<cv::Vec2d>& places) {
    constexpr double kFruitPerTruss = 5;
    constexpr double kTrueLeanRad = 2 * kDegree;
    if (places.size() < 30) return;
    cv::Mat_<double> covariance;
    cv::Mat mean;
    cv::calcCovarMatrix(cv::Mat(places).reshape(1), covariance, mean,
                        cv::COVAR_NORMAL | cv::COVAR_ROWS);
    const double lean = covariance(0, 1) / covariance(1, 1);
    const double variance = (covariance(0, 0) / covariance(1, 1) - square(lean)) * kFruitPerTruss /
                            static_cast<double>(places.size());
    fit_.add({camera, camera}, {1, 0}, std::atan(lean), variance + square(kTrueLeanRad));
  }

  /// Fruit at one x that look alike vote for the angle between the two cameras' views of them.
  void add_overlap(const cv::Vec2i& cameras, const std::vector<Track>& first,
                   const std::vector<Track>& second) {
    constexpr double kAgreementMm = 18;
    struct Twin {
      cv::Vec2d first;
      cv::Vec2d second;
      cv::Vec2d apart;
    };
    std::vector<Twin> twins;
    for (const Track& a : first) {
      auto b = std::ranges::lower_bound(second, a.centre_mm[0] - kAgreementMm, {},
                                        [](const Track& track) { return track.centre_mm[0]; });
      for (; tells_pitch(a) && b != second.end() &&
             b->centre_mm[0] < a.centre_mm[0] + kAgreementMm && twins.size() < 2000;
           ++b) {
        const cv::Vec3d apart = b->centre_mm - a.centre_mm;
        if (tells_pitch(*b) && std::abs(a.radius_mm / b->radius_mm - 1) < 0.12 &&
            cv::norm(apart) < 0.45 * from_rail(a)[0])
          twins.push_back({from_rail(a), from_rail(*b), {apart[1] * a.path->facing, apart[2]}});
      }
    }
    const auto misfit = [](const Twin& twin, const cv::Vec2d& pitches) {
      const auto turned = [](const cv::Vec2d& place, double angle) {
        return cv::Vec2d(place[0] * std::cos(angle) - place[1] * std::sin(angle),
                         place[0] * std::sin(angle) + place[1] * std::cos(angle)) -
               place;
      };
      return twin.apart + turned(twin.second, pitches[1]) - turned(twin.first, pitches[0]);
    };
    const auto agreeing = [&](const cv::Vec2d& pitches) {
      return std::ranges::count_if(
          twins, [&](const Twin& twin) { return cv::norm(misfit(twin, pitches)) < kAgreementMm; });
    };
    cv::Vec2d best;
    std::ptrdiff_t most = 0;
    for (int i = 0; i < 19 * 19; ++i) {
      const cv::Vec2d pitches = cv::Vec2d(cv::Vec2i(i % 19 - 9, i / 19 - 9)) * (1.5 * kDegree);
      if (const auto count = agreeing(pitches); count > most)
        std::tie(best, most) = std::pair(pitches, count);
    }
    if (most < 6 || 5 * most < std::ssize(twins)) return;
    for (const Twin& twin : twins) {
      const cv::Vec2d left = misfit(twin, best);
      if (cv::norm(left) > kAgreementMm) continue;
      for (const auto& [axis, factors] : {std::pair(0, cv::Vec2d(twin.first[1], -twin.second[1])),
                                          {1, {-twin.first[0], twin.second[0]}}})
        fit_.add(cameras, factors, factors.dot(best) - left[axis], square(kAgreementMm / 2));
    }
  }

  const Regression& fit() const { return fit_; }

 private:
  Regression fit_;
};

void pitch_up(const FaceTracks& face, double angle) {
  const cv::Matx33d turn = cv::Affine3d(cv::Vec3d(angle * face.path->facing, 0, 0)).rotation();
  const cv::Vec3d rail = face.path->viewpoints.front().pose.translation();
  for (Track& track : *face.tracks) {
    const double across_mm = from_rail(track)[0];
    track.centre_mm = rail + turn * (track.centre_mm - rail);
    track.covariance = turn * track.covariance * turn.t();
    track.row_distance *= from_rail(track)[0] / across_mm;
  }
  for (Viewpoint& viewpoint : face.path->viewpoints)
    viewpoint.pose.rotation(turn * viewpoint.pose.rotation());
}

Regression fit_pitches(const std::vector<std::vector<FaceTracks>>& faces,
                       const std::map<std::string, int>& numbers) {
  PitchFit pitches(static_cast<int>(numbers.size()));
  std::vector<std::vector<cv::Vec2d>> places(numbers.size());
  std::map<std::pair<int, int>, int> overlaps;
  for (const std::vector<FaceTracks>& face : faces) {
    for (const FaceTracks& one : face) {
      const int camera = numbers.at(one.path->camera.name);
      for (const Track& track : *one.tracks) {
        if (tells_pitch(track)) places[camera].push_back(from_rail(track));
      }
      for (const FaceTracks& other : face) {
        constexpr int kEnoughFaces = 6;
        const int partner = numbers.at(other.path->camera.name);
        if (partner > camera && overlaps[{camera, partner}]++ < kEnoughFaces)
          pitches.add_overlap({camera, partner}, *one.tracks, *other.tracks);
      }
    }
  }
  for (std::size_t camera = 0; camera < places.size(); ++camera)
    pitches.add_row(static_cast<int>(camera), places[camera]);
  return pitches.fit();
}

}  // namespace

void align_with_rail(Camera& camera, const std::vector<const Drive*>& drives) {
  constexpr int kRounds = 3;
  const std::vector<FramePair> pairs = sample_pairs(drives);
  if (pairs.size() < 3) return;
  Path path{.camera = camera,
            .lens = lens_of(camera).value_or(typical_lens(pairs.front().first->size))};
  // Each round pairs more fruit, since the angles are nearer the truth.
  for (int round = 0; round < kRounds; ++round) {
    std::vector<std::pair<FruitFlow, int>> flows;
    for (const auto& [from, to] : pairs) {
      const double way_mm = to->place.position_mm - from->place.position_mm;
      const auto flow =
          flow_between(constellation_of(*from, path), constellation_of(*to, path), way_mm);
      // A move across the row is a fault of the rig that its check names, and no slight turn.
      if (flow && std::abs(flow->move_mm[1]) < 0.5 * std::abs(flow->move_mm[0]))
        flows.emplace_back(*flow, from->place.heading);
    }
    Regression slopes(2, kMountErrorRad);
    for (int reweighting = 0; reweighting < 4; ++reweighting) {
      const cv::Vec2d guess = cv::Mat(std::exchange(slopes, {2, kMountErrorRad}).estimates());
      for (const auto& [flow, heading] : flows) add_flow(flow, heading, guess, slopes);
    }
    cv::Vec2d found = cv::Mat(slopes.estimates());
    for (const int i : {0, 1}) {
      if (std::abs(found[i]) < std::max(3 * slopes.error_of(i), 0.3 * kDegree)) found[i] = 0;
    }
    if (found == cv::Vec2d()) break;
    turn_camera(path.camera, cv::normalize(cv::Vec3d(1, found[0], found[1])).cross({1, 0, 0}));
  }
  camera = path.camera;
}

std::map<std::string, Camera> level_cameras(const std::vector<std::vector<FaceTracks>>& faces) {
  std::map<std::string, int> numbers;
  for (const std::vector<FaceTracks>& face : faces) {
    for (const FaceTracks& one : face) numbers.try_emplace(one.path->camera.name, numbers.size());
  }
  if (numbers.empty()) return {};
  const Regression fit = fit_pitches(faces, numbers);
  const cv::Mat_<double> pitches = fit.estimates();
  std::vector<bool> is_clear;
  is_clear.reserve(pitches.rows);
  for (int i = 0; i < pitches.rows; ++i)
    is_clear.push_back(std::abs(pitches(i)) > std::max(2.5 * fit.error_of(i), 0.5 * kDegree));
  // Cameras that overlap are turned against each other, so all are turned or none.
  if (std::ranges::count(is_clear, true) == 0) return {};

  std::map<std::string, Camera> turned;
  for (const std::vector<FaceTracks>& face : faces) {
    for (const FaceTracks& one : face) {
      Camera& camera = one.path->camera;
      const int number = numbers.at(camera.name);
      if (!is_clear[number] && fit.error_of(number) > 1.5 * kDegree) continue;
      pitch_up(one, pitches(number));
      turn_camera(camera, {pitches(number) * facing(camera, 1), 0, 0});
      turned[camera.name] = camera;
    }
  }
  return turned;
}

}  // namespace lyco

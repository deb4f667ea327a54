#include "lyco/tracking/registration.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <span>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

constexpr double kFruitPerCubicRadius = 0.015;  ///< Around a fruit, as in a truss.
constexpr double kLeastErrorRadii = 0.12;
constexpr std::size_t kWitnesses = 8;
constexpr double kWitnessReachMm = 350;
constexpr double kUnpairedLogOdds = -0.25;  ///< A neighbour may well be hidden in the other set.
constexpr double kGrowthReachMm = 1200;
/// By what share of the way from a pair its offset may change: scales differ by a few per cent, and
/// cameras are pitched by some degrees.
const cv::Vec3d kOffsetChange(0.04, 0.08, 0.08);

double x_of(const Track& track) { return track.centre_mm[0]; }

std::span<const Track> tracks_around(const std::vector<Track>& tracks, double x_mm,
                                     double reach_mm) {
  return {std::ranges::lower_bound(tracks, x_mm - reach_mm, {}, x_of),
          std::ranges::upper_bound(tracks, x_mm + reach_mm, {}, x_of)};
}

bool is_well_placed(const Track& track) {
  return cv::trace(track.covariance) < square(1.5 * track.radius_mm);
}

/// The log odds that size and colour give to two tracks being one fruit.
double likeness(const Track& a, const Track& b) {
  const double size_variance = square(0.05) + 1 / a.weight() + 1 / b.weight() +
                               square(a.relative_distance_error) +
                               square(b.relative_distance_error);
  const double red =
      a.red_fraction && b.red_fraction ? (*a.red_fraction - *b.red_fraction) / 0.25 : 0;
  const double misfit = square(std::log(a.radius_mm / b.radius_mm)) / size_variance + square(red);
  return std::max(std::log(0.2 / std::sqrt(size_variance)), 0.0) + 0.3 - misfit / 2;
}

cv::Matx33d doubt_at(double way_mm) {
  const cv::Vec3d error = kOffsetChange * way_mm;
  return cv::Matx33d::diag(error.mul(error));
}

class Registrar {
 public:
  Registrar(const std::vector<Track>& first, const std::vector<Track>& second, const Reach& reach)
      : first_(&first),
        second_(&second),
        reach_(&reach),
        first_taken_(first.size()),
        second_taken_(second.size()) {}

  /// Grows the pairs to this track of the second set, or tries to start anew from it.
  void try_to_pair(int index, bool may_start) {
    const Track& track = (*second_)[index];
    if (second_taken_[index] || !is_well_placed(track)) return;
    const Registration::Pair* guide = nearest_pair(track);
    Choice best;
    if (guide != nullptr) best = choose_near(track, *guide);
    // Further off, another camera may have seen it, whose pitch gives another offset.
    const bool is_guided = guide != nullptr && cv::norm((*second_)[guide->second].centre_mm -
                                                        track.centre_mm) < kWitnessReachMm;
    if (best.partner == nullptr && !is_guided && may_start) best = choose_anywhere(track);
    if (best.partner == nullptr || first_taken_[best.partner - first_->data()]) return;
    const auto first = static_cast<int>(best.partner - first_->data());
    first_taken_[first] = second_taken_[index] = true;
    pairs_.emplace(x_of(track),
                   Registration::Pair{first, index, track.centre_mm - best.partner->centre_mm});
  }

  Registration result() const {
    Registration registration;
    for (const auto& [x_mm, pair] : pairs_) {
      registration.pairs.push_back(pair);
      registration.second_x_mm.push_back(x_mm);
    }
    return registration;
  }

 private:
  struct Choice {
    const Track* partner = nullptr;
    double log_odds = 0;
  };

  bool allows(const Track& first, const Track& second) const {
    return &first != &second && is_well_placed(first) &&
           (!reach_->allows || reach_->allows(first, second));
  }

  /// Of the two being one fruit, if the sets lie `offset` apart there, give or take `doubt`.
  double log_odds(const Track& first, const Track& second, const cv::Vec3d& offset,
                  const cv::Matx33d& doubt) const {
    constexpr double kHopeless = -20;
    const cv::Vec3d off = second.centre_mm - first.centre_mm - offset;
    const cv::Matx33d covariance = first.covariance + second.covariance + doubt +
                                   cv::Matx33d::eye() * square(kLeastErrorRadii * second.radius_mm);
    if (off.dot(off) > 16 * cv::trace(covariance) || !allows(first, second)) return kHopeless;
    const double density =
        1 / std::sqrt(std::pow(2 * std::numbers::pi, 3) * cv::determinant(covariance));
    return std::log(density * std::pow(second.radius_mm, 3) / kFruitPerCubicRadius) -
           off.dot(covariance.inv() * off) / 2 + likeness(first, second);
  }

  std::vector<const Track*> witnesses_of(const Track& track) const {
    std::vector<const Track*> near;
    for (const Track& other : tracks_around(*second_, x_of(track), kWitnessReachMm)) {
      if (&other != &track && is_well_placed(other) &&
          cv::norm(other.centre_mm - track.centre_mm) < kWitnessReachMm)
        near.push_back(&other);
    }
    std::ranges::sort(
        near, {}, [&](const Track* other) { return cv::norm(other->centre_mm - track.centre_mm); });
    near.resize(std::min(near.size(), kWitnesses));
    return near;
  }

  /// What the neighbours of `second` say to its being `first`.
  double support(const Track& first, const Track& second,
                 const std::vector<const Track*>& witnesses) const {
    const cv::Vec3d offset = second.centre_mm - first.centre_mm;
    double sum = 0;
    for (const Track* witness : witnesses) {
      const cv::Matx33d doubt = first.covariance + second.covariance +
                                doubt_at(cv::norm(witness->centre_mm - second.centre_mm));
      double best = kUnpairedLogOdds;
      for (const Track& other :
           tracks_around(*first_, x_of(*witness) - offset[0], 2 * witness->radius_mm)) {
        if (&other != &first)
          best = std::max(best, log_odds(other, *witness, offset, doubt) - std::numbers::ln2);
      }
      sum += best;
    }
    return sum;
  }

  const Registration::Pair* nearest_pair(const Track& track) const {
    const Registration::Pair* nearest = nullptr;
    double least_mm = kGrowthReachMm;
    for (auto entry = pairs_.lower_bound(x_of(track) - least_mm);
         entry != pairs_.end() && entry->first < x_of(track) + least_mm; ++entry) {
      const double way_mm = cv::norm((*second_)[entry->second.second].centre_mm - track.centre_mm);
      if (way_mm < least_mm) std::tie(nearest, least_mm) = std::pair(&entry->second, way_mm);
    }
    return nearest;
  }

  Choice choose_near(const Track& track, const Registration::Pair& guide) const {
    const Track& guiding = (*second_)[guide.second];
    const cv::Matx33d doubt = guiding.covariance + (*first_)[guide.first].covariance +
                              doubt_at(cv::norm(guiding.centre_mm - track.centre_mm));
    Choice best{nullptr, 1};
    for (const Track& other : tracks_around(*first_, x_of(track) - guide.offset_mm[0],
                                            track.radius_mm + 3 * std::sqrt(doubt(0, 0)))) {
      double odds = log_odds(other, track, guide.offset_mm, doubt);
      if (odds > -4) odds += support(other, track, witnesses_of(track));
      if (odds > best.log_odds) best = {&other, odds};
    }
    return best;
  }

  /// Among so many offsets, one must stand out by far.
  Choice choose_anywhere(const Track& track) const {
    constexpr double kCertainLogOdds = 9;
    constexpr double kClearLead = 4;
    const std::vector<const Track*> witnesses = witnesses_of(track);
    Choice best;
    double runner_up = 0;
    int tried = 1;
    for (const Track& other : tracks_around(*first_, x_of(track), reach_->offset_mm[0])) {
      const cv::Vec3d offset = track.centre_mm - other.centre_mm;
      if (std::abs(offset[1]) > reach_->offset_mm[1] ||
          std::abs(offset[2]) > reach_->offset_mm[2] || !allows(other, track))
        continue;
      const double alike = likeness(other, track);
      if (alike < -1) continue;
      ++tried;
      const double odds = alike + support(other, track, witnesses);
      runner_up = std::max(runner_up, std::min(odds, best.log_odds));
      if (odds > best.log_odds) best = {&other, odds};
    }
    return best.log_odds > std::max(kCertainLogOdds + std::log(tried), runner_up + kClearLead)
               ? best
               : Choice();
  }

  const std::vector<Track>* first_;
  const std::vector<Track>* second_;
  const Reach* reach_;
  std::vector<bool> first_taken_;
  std::vector<bool> second_taken_;
  std::multimap<double, Registration::Pair> pairs_;  ///< By the second's x.
};

}  // namespace

std::optional<cv::Vec3d> Registration::offset_near(double x_mm) const {
  constexpr std::ptrdiff_t kEachSide = 4;
  if (pairs.empty()) return std::nullopt;
  const std::ptrdiff_t middle = std::ranges::lower_bound(second_x_mm, x_mm) - second_x_mm.begin();
  cv::Vec3d offset;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    for (auto i = std::max<std::ptrdiff_t>(middle - kEachSide, 0);
         i < std::min(middle + kEachSide, std::ssize(pairs)); ++i)
      values.push_back(pairs[i].offset_mm[axis]);
    offset[axis] = median(std::move(values)).value_or(0);
  }
  return offset;
}

Registration register_tracks(const std::vector<Track>& first, const std::vector<Track>& second,
                             const Reach& reach) {
  constexpr int kFewTracks = 200;
  Registrar registrar(first, second, reach);
  const int count = static_cast<int>(second.size());
  // A start is costly to look for, and one in each truss is enough.
  for (int i = 0; i < count; ++i) registrar.try_to_pair(i, count < kFewTracks || i % 4 == 0);
  for (int i = count - 1; i >= 0; --i) registrar.try_to_pair(i, false);
  return registrar.result();
}

void sort_along_row(std::vector<Track>& tracks) { std::ranges::stable_sort(tracks, {}, x_of); }

}  // namespace lyco

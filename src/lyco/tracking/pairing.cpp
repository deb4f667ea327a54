#include "lyco/tracking/pairing.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <set>

namespace lyco {
namespace {

/// A wheel that spins or sticks loses up to this much between two frames, at these log odds.
constexpr double kMostSlipMm = 350;
constexpr double kSlipLogOdds = -8;
constexpr std::size_t kShiftsTried = 16;

double log_prior(const cv::Vec2d& shift, const cv::Vec2d& variance) {
  return std::max(-shift[0] * shift[0] / (2 * variance[0]), kSlipLogOdds) -
         3 * std::log1p(shift[1] * shift[1] / (5 * variance[1]));
}

/// Calls `visit(likeness, log_odds)` with each view's likeliest track, if it has a likely one.
template <typename Visit>
void for_each_likeliest(const std::vector<Pair>& pairs, const cv::Vec2d& shift,
                        const Visit& visit) {
  for (auto pair = pairs.begin(); pair != pairs.end();) {
    const Likeness* best = nullptr;
    double best_odds = 0;
    for (const int view = pair->view; pair != pairs.end() && pair->view == view; ++pair) {
      const double odds = pair->likeness.log_odds(shift);
      if (odds <= best_odds) continue;
      best = &pair->likeness;
      best_odds = odds;
    }
    if (best != nullptr) visit(*best, best_odds);
  }
}

double support(const std::vector<Pair>& pairs, const cv::Vec2d& shift) {
  double sum = 0;
  for_each_likeliest(pairs, shift, [&](const Likeness& /*best*/, double odds) { sum += odds; });
  return sum;
}

/// No shift, and those that the most telling pairs ask for.
std::vector<cv::Vec2d> shifts_to_try(const std::vector<Pair>& pairs, const cv::Vec2d& variance) {
  std::vector<std::pair<double, cv::Vec2d>> asked;
  for (const Pair& pair : pairs) {
    const cv::Vec2d& shift = pair.likeness.best_shift;
    asked.emplace_back(pair.likeness.log_odds(shift) + log_prior(shift, variance), shift);
  }
  std::ranges::stable_sort(asked, std::greater(), &std::pair<double, cv::Vec2d>::first);
  std::vector<cv::Vec2d> shifts{{0, 0}};
  for (const auto& [odds, shift] : asked) {
    const auto is_near = [&](const cv::Vec2d& other) { return cv::norm(shift - other) < 3; };
    if (std::ranges::none_of(shifts, is_near)) shifts.push_back(shift);
    if (shifts.size() == kShiftsTried) break;
  }
  return shifts;
}

/// The weighted mean of what the views ask for that are likely at `shift`.
std::optional<Correction> refine(const std::vector<Pair>& pairs, const cv::Vec2d& shift) {
  cv::Matx22d precision;
  cv::Vec2d pull;
  for_each_likeliest(pairs, shift, [&](const Likeness& best, double /*odds*/) {
    const cv::Matx22d weight = best.precision * best.trust(shift);
    precision += weight;
    pull += weight * best.best_shift;
  });
  if (precision(0, 0) == 0) return {};
  const cv::Matx22d covariance = precision.inv();
  return Correction{covariance * pull, {covariance(0, 0), covariance(1, 1)}};
}

}  // namespace

cv::Vec2d reach_of(const cv::Vec2d& variance) {
  return {std::max(kMostSlipMm, 4 * std::sqrt(variance[0])), 3 * std::sqrt(variance[1])};
}

std::optional<Correction> find_shift(const std::vector<Pair>& pairs, const cv::Vec2d& variance) {
  struct Tried {
    cv::Vec2d shift;
    double support = 0;
    double prior = 0;
  };
  std::vector<Tried> tried;
  for (const cv::Vec2d& shift : shifts_to_try(pairs, variance)) {
    tried.push_back({shift, support(pairs, shift), log_prior(shift, variance)});
  }
  const Tried likeliest =
      std::ranges::max(tried, {}, [](const Tried& one) { return one.support + one.prior; });
  // Like fruit in a line fit a shift of one fruit as well, and even with one match more.
  std::erase_if(tried, [&](const Tried& one) { return one.support < 0.75 * likeliest.support; });
  const Tried best =
      std::ranges::max(tried, {}, [](const Tried& one) { return one.prior + one.support / 100; });
  std::optional<Correction> found = refine(pairs, best.shift);
  for (int round = 0; found && round < 3; ++round) found = refine(pairs, found->mean);
  return found;
}

std::vector<Pair> choose_pairs(std::vector<Pair> pairs) {
  const auto odds = [](const Pair& pair) { return pair.likeness.log_odds({}); };
  std::erase_if(pairs, [&](const Pair& pair) { return odds(pair) <= 0; });
  std::ranges::stable_sort(pairs, std::greater(), odds);
  std::set<int> views;
  std::set<int> tracks;
  std::vector<Pair> chosen;
  for (const Pair& pair : pairs) {
    if (views.contains(pair.view) || tracks.contains(pair.track)) continue;
    views.insert(pair.view);
    tracks.insert(pair.track);
    chosen.push_back(pair);
  }
  return chosen;
}

}  // namespace lyco

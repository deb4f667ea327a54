#include "lyco/tracking/pose/fruit_flow.h"

#include <algorithm>
#include <bitset>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

constexpr std::size_t kMostFruit = 12;

/// The move that would make two sightings one fruit.
struct Vote {
  std::size_t before = 0;
  std::size_t after = 0;
  cv::Vec2d move;
  double radius_mm = 0;

  bool supports(const cv::Vec2d& other, bool with_depth) const {
    // At a guessed distance the direction of a move is about right, and its length only roughly.
    const double length = cv::norm(other);
    const cv::Vec2d way = length > 0 ? other / length : cv::Vec2d(1, 0);
    const cv::Vec2d off = move - other;
    const double along = std::abs(off.dot(way));
    const double across = std::abs(off[0] * way[1] - off[1] * way[0]);
    return across < 0.3 * radius_mm + (with_depth ? 0 : 0.03) * length &&
           along < 0.3 * radius_mm + (with_depth ? 0.03 : 0.2) * length;
  }
};

cv::Vec3d centre_of(const Ray& ray, bool with_depth) {
  return ray.direction * (with_depth
                              ? ray.distance_mm.value_or(0)
                              : kUsualDistanceMm / std::max(std::abs(ray.direction[1]), 0.1));
}

std::vector<Vote> cast_votes(const std::vector<Ray>& before, const std::vector<Ray>& after,
                             bool with_depth) {
  std::vector<Vote> votes;
  for (std::size_t i = 0; i < before.size() * after.size(); ++i) {
    const Ray& a = before[i % before.size()];
    const Ray& b = after[i / before.size()];
    if (with_depth && (!a.distance_mm || !b.distance_mm)) continue;
    const auto& [red, other_red] = std::tie(a.sighting->red_fraction, b.sighting->red_fraction);
    if (red && other_red && std::abs(*red - *other_red) > 0.3) continue;
    const cv::Vec3d from = centre_of(a, with_depth);
    const cv::Vec3d to = centre_of(b, with_depth);
    const double radius_mm = a.size * cv::norm(from);
    const cv::Vec3d move = from - to;
    if (std::abs(radius_mm / (b.size * cv::norm(to)) - 1) > 0.16 ||
        std::abs(move[1]) > radius_mm + 0.25 * std::abs(move[0]))
      continue;
    votes.push_back({i % before.size(), i / before.size(), {move[0], move[2]}, radius_mm});
  }
  return votes;
}

}  // namespace

std::vector<Ray> constellation_of(const TrackedFrame& frame, const Path& path) {
  return clearest(rays_of(frame, path, row_from_camera(path.camera, frame.place).rotation()),
                  kMostFruit);
}

std::optional<FruitFlow> flow_between(const std::vector<Ray>& before, const std::vector<Ray>& after,
                                      double expected_mm) {
  const auto has_depth = [](const Ray& ray) { return ray.distance_mm.has_value(); };
  const bool with_depth =
      std::ranges::count_if(before, has_depth) > 1 && std::ranges::count_if(after, has_depth) > 1;
  const std::vector<Vote> votes = cast_votes(before, after, with_depth);
  // Near fruit count for more, so that the row behind does not set the pace.
  struct Proposal {
    double weight = 0;
    cv::Vec2d move;
    std::vector<const Vote*> votes;
  };
  std::vector<Proposal> proposals;
  double most = 0;
  for (const Vote& vote : votes) {
    std::bitset<kMostFruit> agreeing;
    Proposal sum;
    for (const Vote& other : votes) {
      if (agreeing[other.after] || !other.supports(vote.move, with_depth)) continue;
      agreeing.set(other.after);
      sum.weight += square(after[other.after].size);
      sum.move += other.move * square(after[other.after].size);
      sum.votes.push_back(&other);
    }
    if (agreeing.count() < 2 || 4 * agreeing.count() < std::min(before.size(), after.size()))
      continue;
    sum.move /= sum.weight;
    most = std::max(most, sum.weight);
    proposals.push_back(std::move(sum));
  }
  std::erase_if(proposals, [&](const Proposal& one) { return one.weight < 0.6 * most; });
  if (proposals.empty()) return std::nullopt;
  const auto nearest = std::ranges::min_element(proposals, {}, [&](const Proposal& one) {
    return cv::norm(one.move - cv::Vec2d(expected_mm, 0));
  });
  // Proposals near that one are the same move, and the best supported of them is the most exact.
  const Proposal* best = &*nearest;
  for (const Proposal& other : proposals) {
    if (other.weight > best->weight && other.votes.front()->supports(nearest->move, with_depth))
      best = &other;
  }
  FruitFlow flow{best->move, with_depth};
  for (const Vote* vote : best->votes)
    flow.pairs.emplace_back(before[vote->before], after[vote->after]);
  return flow;
}

}  // namespace lyco

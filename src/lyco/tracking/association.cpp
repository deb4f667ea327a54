#include "lyco/tracking/association.h"

#include <algorithm>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

using PoseJacobian = cv::Matx<double, 4, 6>;

/// Calls `visit(ray, landmark, prediction, pose_noise)` where the two lie near enough to be
/// compared.
template <typename Visit>
void for_each_near(const std::vector<Ray>& rays, std::span<const Landmark* const> landmarks,
                   const cv::Vec3d& from, const cv::Matx66d& pose_covariance, const Visit& visit) {
  cv::Vec3d axis;
  for (const Ray& ray : rays) axis += ray.direction;
  for (int landmark = 0; landmark < std::ssize(landmarks); ++landmark) {
    const Landmark::Prediction seen = landmarks[landmark]->predict(from);
    if (seen.direction.dot(axis) < 0) continue;
    const PoseJacobian by_pose = seen.by_pose();
    const cv::Matx44d pose_noise = by_pose * pose_covariance * by_pose.t();
    const cv::Matx44d spread = seen.covariance + pose_noise;
    const double reach = 4 * std::sqrt(spread(0, 0) + spread(1, 1));
    for (int ray = 0; ray < std::ssize(rays); ++ray) {
      const cv::Vec3d apart = rays[ray].direction - seen.direction;
      if (apart.dot(apart) < square(reach + 1.5 * std::max(seen.size, rays[ray].size)))
        visit(ray, landmark, seen, pose_noise);
    }
  }
}

/// A ray that may show a landmark, if the pose is corrected.
struct PoseClue {
  int ray = 0;
  PoseJacobian by_pose;
  Landmark::Innovation innovation;

  double log_odds(const PoseCorrection& correction) const {
    return innovation.log_odds(by_pose * correction);
  }
};

/// Each ray's likeliest clue, if it has a likely one. `clues` are in order of their rays.
std::vector<const PoseClue*> likeliest(const std::vector<PoseClue>& clues,
                                       const PoseCorrection& correction, double& support) {
  std::vector<const PoseClue*> chosen;
  support = 0;
  for (auto clue = clues.begin(); clue != clues.end();) {
    const PoseClue* best = nullptr;
    double most = 0;
    for (const int ray = clue->ray; clue != clues.end() && clue->ray == ray; ++clue) {
      const double odds = clue->log_odds(correction);
      if (odds > most) std::tie(best, most) = std::pair(&*clue, odds);
    }
    if (best != nullptr) chosen.push_back(best);
    support += most;
  }
  return chosen;
}

/// A Kalman update of the pose, in which each clue counts by its fit at `guess`.
CorrectedPose update_pose(const std::vector<const PoseClue*>& clues, cv::Matx66d information,
                          const std::optional<PoseCorrection>& guess) {
  PoseCorrection pull;
  for (const PoseClue* clue : clues) {
    const auto gain = clue->by_pose.t() * clue->innovation.precision *
                      (guess ? clue->innovation.weight(clue->by_pose * *guess) : 1);
    information += gain * clue->by_pose;
    pull -= gain * clue->innovation.residual;
  }
  const cv::Matx66d covariance = information.inv(cv::DECOMP_CHOLESKY);
  return {covariance * pull, covariance};
}

}  // namespace

CorrectedPose correct_pose(const std::vector<Ray>& rays, std::span<const Landmark* const> landmarks,
                           const cv::Vec3d& from, const MoveError& error) {
  constexpr std::size_t kEnoughRays = 14;
  constexpr std::size_t kHypotheses = 6;
  const double turn = square(error.turn_rad);
  const cv::Vec3d shift = error.shift_mm.mul(error.shift_mm);
  const cv::Matx66d prior = cv::Matx66d::diag({turn, turn, turn, shift[0], shift[1], shift[2]});
  const cv::Matx66d information = prior.inv(cv::DECOMP_CHOLESKY);

  const std::vector<Ray> clear = clearest(rays, kEnoughRays);
  std::vector<PoseClue> clues;
  for_each_near(
      clear, landmarks, from, prior,
      [&](int ray, int landmark, const Landmark::Prediction& seen, const cv::Matx44d& /*noise*/) {
        clues.push_back({ray, seen.by_pose(), landmarks[landmark]->compare(clear[ray], seen)});
      });
  std::ranges::stable_sort(clues, {}, &PoseClue::ray);

  // Each of the most telling clues proposes a correction, and the one that most others bear out
  // wins.
  const auto cost = [&](const PoseCorrection& correction) {
    return 4 * std::log1p(correction.dot(information * correction) / 6);
  };
  std::vector<std::pair<double, PoseCorrection>> proposed;
  for (const PoseClue& clue : clues) {
    if (square(clue.innovation.residual[3]) * clue.innovation.precision(3, 3) +
            clue.innovation.colour_misfit >
        9)
      continue;
    const PoseCorrection correction = update_pose({&clue}, information, {}).correction;
    proposed.emplace_back(clue.log_odds(correction) - cost(correction), correction);
  }
  std::ranges::stable_sort(proposed, std::greater(), &std::pair<double, PoseCorrection>::first);
  proposed.resize(std::min(proposed.size(), kHypotheses));
  proposed.emplace_back();
  double support = 0;
  for (auto& [merit, correction] : proposed) {
    likeliest(clues, correction, support);
    merit = support - cost(correction);
  }
  CorrectedPose best{
      std::ranges::max(proposed, {}, &std::pair<double, PoseCorrection>::first).second};
  for (int round = 0; round < 2; ++round)
    best = update_pose(likeliest(clues, best.correction, support), information, best.correction);
  return best;
}

std::vector<Pairing> associate(const std::vector<Ray>& rays,
                               std::span<const Landmark* const> landmarks, const cv::Vec3d& from,
                               const cv::Matx66d& pose_covariance) {
  std::vector<Pairing> likely;
  std::vector<std::pair<double, std::size_t>> by_odds;
  for_each_near(
      rays, landmarks, from, pose_covariance,
      [&](int ray, int landmark, const Landmark::Prediction& seen, const cv::Matx44d& noise) {
        const Landmark::Innovation innovation =
            landmarks[landmark]->compare(rays[ray], seen, noise);
        if (const double odds = innovation.log_odds(); odds > 0) {
          by_odds.emplace_back(-odds, likely.size());
          likely.push_back({ray, landmark, seen, innovation});
        }
      });
  std::ranges::sort(by_odds);
  std::vector<bool> ray_taken(rays.size());
  std::vector<bool> landmark_taken(landmarks.size());
  std::vector<Pairing> chosen;
  for (const auto& [odds, index] : by_odds) {
    const Pairing& pairing = likely[index];
    if (ray_taken[pairing.ray] || landmark_taken[pairing.landmark]) continue;
    ray_taken[pairing.ray] = landmark_taken[pairing.landmark] = true;
    chosen.push_back(pairing);
  }
  return chosen;
}

}  // namespace lyco

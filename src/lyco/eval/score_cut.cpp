#include "lyco/eval/score_cut.h"

#include <algorithm>
#include <vector>

#include "lyco/eval/bootstrap.h"

namespace lyco {
namespace {

/// Fruit score lower in photos that are less like the training set's. So of the cuts whose F1 is
/// this close to the best, the lowest is taken.
constexpr double kNearlyBest = 0.007;
/// Fewer images all favour one of two equal cuts too often: four do so once in 16 times.
constexpr int kLeastImagesForProof = 5;

}  // namespace

CutTallies summed(std::span<const CutTallies> images) {
  CutTallies sums;
  for (const CutTallies& image : images) {
    for (int cut = 0; cut < kCuts; ++cut) {
      sums.at(cut).all += image.at(cut).all;
      sums.at(cut).near += image.at(cut).near;
    }
  }
  return sums;
}

std::optional<int> best_cut(std::span<const CutTallies> images) {
  const CutTallies sums = summed(images);
  // A cut is judged with its neighbours, since the peak of a small set is mostly chance.
  std::array<double, kCuts> merits{};
  for (int cut = 10; cut <= 90; ++cut) {
    for (int other = cut - 4; other <= cut + 4; ++other)
      merits.at(cut) += sums.at(other).merit() / 9;
  }
  const double enough = std::ranges::max(merits) - kNearlyBest;
  if (enough <= 0) return std::nullopt;
  return static_cast<int>(
      std::ranges::find_if(merits, [&](double merit) { return merit >= enough; }) - merits.begin());
}

bool is_proven_better(std::span<const CutTallies> images, int cut, int other) {
  const auto differs = [&](const CutTallies& image) {
    return image.at(cut).all != image.at(other).all;
  };
  if (std::ranges::count_if(images, differs) < kLeastImagesForProof) return false;

  std::vector<int> cells;
  for (const CutTallies& image : images) {
    for (const auto& [all, near] : {image.at(cut), image.at(other)}) {
      cells.insert(cells.end(), {all.tp, all.fp, all.fn, near.tp, near.fp, near.fn});
    }
  }
  const auto merit = [](const int* sums) {
    return CutTally{{sums[0], sums[1], sums[2]}, {sums[3], sums[4], sums[5]}}.merit();
  };
  const std::optional<Interval> gain =
      Bootstrap(cv::Mat(cells, true).reshape(1, static_cast<int>(images.size())))
          .interval([&](const int* sums) { return merit(sums) - merit(sums + 6); });
  return gain && gain->low > 0;
}

}  // namespace lyco

#include "lyco/detect/candidates.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "lyco/net/model.h"

namespace lyco {
namespace {

struct Cluster {
  Candidate best;
  cv::Vec4d weighted_sum;  ///< Of x, y, width and height.
  double weight = 0;
  std::map<int, double> class_votes;

  void add(const Candidate& member) {
    const auto& [x, y, width, height] = member.box;
    const double share = member.score * member.score;
    weighted_sum += share * cv::Vec4d(x, y, width, height);
    weight += share;
    class_votes[member.class_index] += share;
  }
  Candidate agreed(double consensus) const {
    const cv::Vec4d mean = weighted_sum / weight;
    const auto most =
        std::ranges::max_element(class_votes, {}, [](const auto& votes) { return votes.second; });
    const double joint = std::sqrt(std::min(weight / kCertainVotes, 1.0));
    const double score = std::pow(best.score, 1 - consensus) * std::pow(joint, consensus);
    return {{mean[0], mean[1], mean[2], mean[3]}, static_cast<float>(score), most->first};
  }
};

}  // namespace

std::vector<Candidate> decode_candidates(const cv::Mat& boxes, const cv::Mat& classes, int stride,
                                         double min_score) {
  const double min_logit = std::log(min_score / (1 - min_score));
  std::vector<Candidate> candidates;
  for (int y = 0; y < boxes.rows; ++y) {
    for (int x = 0; x < boxes.cols; ++x) {
      const auto* cell = boxes.ptr<float>(y, x);
      if (!(cell[0] >= min_logit)) continue;
      const auto* logits = classes.ptr<float>(y, x);
      const auto likeliest = std::max_element(logits, logits + classes.channels()) - logits;
      candidates.push_back({.box = decode_box(cell, cell_centre(x, y, stride), stride),
                            .score = sigmoid(cell[0]),
                            .class_index = static_cast<int>(likeliest)});
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  return candidates;
}

std::vector<Candidate> merge_overlaps(const std::vector<Candidate>& sorted, double consensus,
                                      const std::vector<int>& kinds) {
  // A box that overlaps another by more than half holds its centre, so only the clusters that reach
  // the square of a candidate's centre are compared with it.
  static_assert(kSameFruitIou >= 0.5);
  constexpr double kSquare = 64;
  const auto square = [](double x, double y) {
    return std::pair(cvFloor(x / kSquare), cvFloor(y / kSquare));
  };
  std::map<std::pair<int, int>, std::vector<std::size_t>> reaching;
  for (const Candidate& candidate : sorted)
    reaching[square(candidate.box.centre().x, candidate.box.centre().y)];

  std::vector<Cluster> clusters;
  for (const Candidate& candidate : sorted) {
    const Box& box = candidate.box;
    const auto overlap = [&](std::size_t i) {
      const Candidate& best = clusters[i].best;
      const bool is_alike =
          kinds.empty() || kinds[best.class_index] == kinds[candidate.class_index];
      return is_alike ? iou(best.box, box) : 0;
    };
    const std::vector<std::size_t>& near = reaching[square(box.centre().x, box.centre().y)];
    const auto same =
        std::ranges::find_if(near, [&](std::size_t i) { return overlap(i) > kSameFruitIou; });
    if (same != near.end()) {
      if (overlap(*same) > kAgreeingIou) clusters[*same].add(candidate);
      continue;
    }
    const auto last = square(box.right(), box.bottom());
    for (auto place = reaching.lower_bound(square(box.x, box.y));
         place != reaching.end() && place->first <= last; ++place) {
      const int row = place->first.second;
      if (row >= cvFloor(box.y / kSquare) && row <= last.second)
        place->second.push_back(clusters.size());
    }
    clusters.emplace_back(candidate).add(candidate);
  }
  std::vector<Candidate> merged(clusters.size());
  std::ranges::transform(clusters, merged.begin(),
                         [&](const Cluster& cluster) { return cluster.agreed(consensus); });
  return merged;
}

double score_in_picture(const Candidate& candidate, cv::Size2d picture, double edge_power) {
  const Box& box = candidate.box;
  const double clearance =
      std::min({box.x, box.y, picture.width - box.right(), picture.height - box.bottom()});
  return clearance < kEdgePixels ? std::pow(candidate.score, edge_power) : candidate.score;
}

}  // namespace lyco

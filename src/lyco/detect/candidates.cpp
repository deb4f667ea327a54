#include "lyco/detect/candidates.h"

#include <algorithm>
#include <cmath>

#include "lyco/net/model.h"

namespace lyco {
namespace {

constexpr double kSameFruitIou = 0.5;
constexpr double kAgreeingIou = 0.7;
constexpr double kEdgePixels = 3;
constexpr double kEdgePower = 1.6;

struct Cluster {
  Candidate best;
  cv::Vec4d weighted_sum;  ///< Of x, y, width and height.
  double weight = 0;

  void add(const Candidate& member) {
    const auto& [x, y, width, height] = member.box;
    const double share = member.score * member.score;
    weighted_sum += share * cv::Vec4d(x, y, width, height);
    weight += share;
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

std::vector<Candidate> merge_overlaps(const std::vector<Candidate>& sorted) {
  std::vector<Cluster> clusters;
  for (const Candidate& candidate : sorted) {
    const auto overlap = [&](const Cluster& cluster) {
      return iou(cluster.best.box, candidate.box);
    };
    const auto same = std::ranges::find_if(
        clusters, [&](const Cluster& c) { return overlap(c) > kSameFruitIou; });
    if (same == clusters.end()) {
      clusters.emplace_back(candidate).add(candidate);
    } else if (overlap(*same) > kAgreeingIou) {
      same->add(candidate);
    }
  }
  std::vector<Candidate> merged;
  for (const Cluster& cluster : clusters) {
    const cv::Vec4d mean = cluster.weighted_sum / cluster.weight;
    merged.emplace_back(cluster.best).box = {mean[0], mean[1], mean[2], mean[3]};
  }
  return merged;
}

double score_in_picture(const Candidate& candidate, cv::Size picture) {
  const Box& box = candidate.box;
  const double clearance =
      std::min({box.x, box.y, picture.width - box.right(), picture.height - box.bottom()});
  return clearance < kEdgePixels ? std::pow(candidate.score, kEdgePower) : candidate.score;
}

}  // namespace lyco

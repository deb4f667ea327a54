#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/box.h"

namespace lyco {

/// Boxes from this score up take part, whatever the cut. So a higher cut only removes fruit, and
/// changes none.
inline constexpr double kLeastScore = 0.05;
inline constexpr double kSameFruitIou = 0.5;
inline constexpr double kAgreeingIou = 0.7;
/// A cell's vote is its score squared. So many votes make a fruit certain.
inline constexpr double kCertainVotes = 5;
inline constexpr double kEdgePixels = 3;
/// An unfamiliarly large box with this score calls for a wider look, at half the scale.
inline constexpr double kWiderLookScore = 0.1;
/// In the wider look's pixels. It adds no smaller fruit.
inline constexpr double kLeastWideFruit = 56;

/// A fruit that a head proposes, in the network's pixels.
struct Candidate {
  Box box;
  float score = 0;
  int class_index = 0;
};

/// The cells of the head's box and class maps that reach `min_score`, by falling score.
std::vector<Candidate> decode_candidates(const cv::Mat& boxes, const cv::Mat& classes, int stride,
                                         double min_score);

/// Drops each candidate that overlaps a better one by more than half, whatever their classes: one
/// fruit found under two classes is one fruit. A box that stays becomes the mean of those that
/// agree closely with it, and they vote on its class. Its score moves by the share `consensus`,
/// geometrically, to what their votes add up to: a fruit of an unfamiliar look has no clear best
/// cell, but many that agree. With the classes' `kinds`, only candidates of one kind are compared.
std::vector<Candidate> merge_overlaps(const std::vector<Candidate>& sorted, double consensus = 0,
                                      const std::vector<int>& kinds = {});

/// The candidate's score, raised to `edge_power` if its box reaches the edge of the picture. In
/// small training crops, a smooth patch at the edge is a fruit more often than in a whole photo.
double score_in_picture(const Candidate& candidate, cv::Size2d picture, double edge_power);

}  // namespace lyco

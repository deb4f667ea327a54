#include "lyco/survey/image_motion.h"

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include "lyco/formats/image.h"
#include "lyco/survey/constellation.h"
#include "lyco/survey/weighted.h"

namespace lyco {
namespace {

constexpr double kLongSide = 480;
constexpr int kMostCorners = 400;
constexpr int kLeastAgreeing = 6;

/// The moves that lie closest along one line through zero. Parallax spreads true ones along it.
std::vector<cv::Vec2d> along_one_line(const std::vector<cv::Vec2d>& moves, double slack) {
  std::vector<cv::Vec2d> most;
  std::vector<cv::Vec2d> near;
  for (const cv::Vec2d& move : moves) {
    const double reach = slack + 0.25 * cv::norm(move);
    near.clear();
    for (const cv::Vec2d& other : moves) {
      const cv::Vec2d off = other - move;
      const bool level = std::abs(move[0]) >= std::abs(move[1]);
      if (std::abs(off[level ? 1 : 0]) < slack + 0.1 * (reach - slack) &&
          std::abs(off[level ? 0 : 1]) < reach) {
        near.push_back(other);
      }
    }
    if (near.size() > most.size()) most = near;
  }
  return most;
}

}  // namespace

Corners find_corners(const cv::Mat& image) {
  const double scale = std::min(1.0, kLongSide / std::max(image.cols, image.rows));
  cv::Mat grey;
  cv::extractChannel(image, grey, 1);
  cv::Mat small;
  resize_image(grey, small, scale_size(image.size(), scale));
  constexpr int kPatch = 21;
  const auto orb =
      cv::ORB::create(kMostCorners, 1.2F, 1, kPatch / 2 + 1, 0, 2, cv::ORB::FAST_SCORE, kPatch, 10);
  std::vector<cv::KeyPoint> points;
  Corners corners;
  orb->detect(small, points);
  for (cv::KeyPoint& point : points) point.angle = 0;  // The camera hardly rolls between frames.
  orb->compute(small, points, corners.descriptors);
  for (const cv::KeyPoint& point : points) {
    corners.pixels.push_back((point.pt + cv::Point2f(0.5, 0.5)) / scale);
  }
  return corners;
}

std::optional<cv::Vec2d> ImageMotion::move_of_corners(const Corners& corners,
                                                      const SurveyFrame& frame) const {
  if (corners.pixels.empty() || corners_.pixels.empty()) return {};
  const cv::Matx33d turn = frame.camera.trolley_from_camera().rotation();
  const Intrinsics lens = frame.lens();
  const auto place_of = [&](cv::Point2f pixel) {
    const cv::Vec3d ray = turn * cv::Vec3d(lens.back_project(pixel, 1));
    return cv::Vec2d(ray[0], ray[2]) * (kUsualDistanceMm / std::max(std::abs(ray[1]), 0.1));
  };
  std::vector<std::vector<cv::DMatch>> matches;
  cv::BFMatcher(cv::NORM_HAMMING).knnMatch(corners_.descriptors, corners.descriptors, matches, 2);
  std::vector<cv::Vec2d> moves;
  for (const std::vector<cv::DMatch>& two : matches) {
    if (two.size() < 2 || two[0].distance >= 0.85 * two[1].distance) continue;
    moves.push_back(place_of(corners_.pixels[two[0].queryIdx]) -
                    place_of(corners.pixels[two[0].trainIdx]));
  }
  const std::vector<cv::Vec2d> agreeing = along_one_line(moves, 0.006 * kUsualDistanceMm);
  if (agreeing.size() < kLeastAgreeing) return {};
  const cv::Scalar mean = cv::mean(agreeing);
  return cv::Vec2d(mean[0], mean[1]);
}

void ImageMotion::place(SurveyFrame& frame, Corners corners) {
  std::vector<View> constellation = constellation_of(frame, kUsualDistanceMm);
  std::optional<cv::Vec2d> move = move_between(constellation_, constellation, move_);
  if (const auto seen = move_of_corners(corners, frame)) move = seen;
  move_ = move.value_or(move_);
  place_ += move_;
  frame.placement.position_mm = place_[0];
  frame.placement.rise_mm = place_[1];
  corners_ = std::move(corners);
  constellation_ = std::move(constellation);
}

}  // namespace lyco

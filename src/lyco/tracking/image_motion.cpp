#include "lyco/tracking/image_motion.h"

#include <opencv2/core.hpp>

#include "lyco/tracking/constellation.h"

namespace lyco {
namespace {

/// Errors in the steadying add up, so it fades over this many image widths.
constexpr double kSteadyingReach = 4;

cv::Point2d times(cv::Point2d point, std::complex<double> factor) {
  const std::complex<double> product = std::complex(point.x, point.y) * factor;
  return {product.real(), product.imag()};
}

}  // namespace

bool ImageMotion::place(SurveyFrame& frame, Corners corners) {
  std::optional<cv::Vec2d> move;
  if (const std::optional<ImageFlow> flow = flow_between(corners_, corners)) {
    const cv::Point2d shift_px =
        times(flow->shift, steadying_) * std::max(frame.size.width, frame.size.height);
    const cv::Vec3d way =
        trolley_from_camera(frame.camera).rotation() * cv::Vec3d(shift_px.x, shift_px.y, 0);
    move = cv::Vec2d(way[0], way[2]) * (kUsualDistanceMm / frame.lens().fx);
    steadying_ =
        std::pow(steadying_ * flow->turn, std::exp(-cv::norm(flow->shift) / kSteadyingReach));
  }
  const cv::Point2d centre = Box::of({{}, frame.size}).centre();
  for (Sighting& sighting : frame.sightings) {
    sighting.centre = centre + times(cv::Point2d(sighting.centre) - centre, steadying_);
    sighting.radius_px *= static_cast<float>(std::abs(steadying_));
  }

  std::vector<View> constellation = constellation_of(frame, kUsualDistanceMm);
  // The fruit's own move is the better one, unless they matched by chance.
  const auto of_fruit = move_between(constellation_, constellation, move.value_or(move_));
  if (of_fruit && (!move || std::abs((*of_fruit - *move)[1]) < 10 + 0.05 * cv::norm(*of_fruit)))
    move = of_fruit;
  move_ = move.value_or(move_);
  place_ += move_;
  frame.placement.position_mm = place_[0];
  frame.rise_mm = place_[1];
  corners_ = std::move(corners);
  constellation_ = std::move(constellation);
  return move.has_value();
}

}  // namespace lyco

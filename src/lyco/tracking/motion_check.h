#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "lyco/tracking/view.h"

namespace lyco {

/// Compares how the fruit move through the images with how the positions say that the trolley
/// does. With depth the two must agree; without it, their ratio is the row's distance.
class MotionCheck {
 public:
  explicit MotionCheck(std::optional<double> stated_distance_mm) : stated_mm_(stated_distance_mm) {}

  /// Throws an Error once a camera's images have contradicted the positions for some metres.
  void add(const SurveyFrame& frame);
  /// The same, for rows too short for that.
  void finish() const;

  /// How far from this camera the near fruit lately hung, or else from any camera.
  std::optional<double> distance_mm(const std::string& camera) const;

 private:
  /// A few decimetres of the way.
  struct Leg {
    cv::Vec2d seen;
    double reported_mm = 0;

    double ratio() const;
  };
  /// What one camera saw on one face.
  struct Trail {
    Place last;
    std::string camera;
    bool with_depth = false;
    std::vector<View> constellation;
    Leg open;
    std::deque<Leg> legs;  ///< The last few.
  };

  void close_leg(Trail& trail);
  void judge(const Trail& trail) const;
  std::string contradiction(const Trail& trail, double ratio) const;

  std::optional<double> stated_mm_;
  std::map<std::tuple<std::string, std::string, std::string, int>, Trail> trails_;
  std::map<std::string, double> distances_mm_;
};

}  // namespace lyco

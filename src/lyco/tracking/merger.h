#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/measure/ripeness.h"
#include "lyco/tracking/motion_check.h"
#include "lyco/tracking/verdict.h"

namespace lyco {

struct MergerOptions {
  Carrier carrier = Carrier::kTrolley;
  /// From the cameras to the near fruit. Depth or parallax tell it, if there are positions.
  std::optional<double> distance_mm;
};

/// A sighting that is no view of a counted fruit.
struct LeftOut {
  FruitView view;
  Verdict verdict = Verdict::kUnconfirmed;
};

/// From where to where along its row a frame shows the near fruit.
struct FrameStretch {
  int frame = 0;
  double start_mm = 0;
  double end_mm = 0;
};

struct Merged {
  std::vector<CountedFruit> fruit;  ///< Face by face, along the row.
  std::vector<LeftOut> left_out;
  std::vector<FrameStretch> stretches;
  std::vector<std::string> warnings;
};

/// Gives each physical fruit one identity. It takes frames one by one, and touches no file.
class Merger {
 public:
  /// `grader` holds the classes that the sightings refer to.
  Merger(Grader grader, const MergerOptions& options);

  /// In the order taken. Throws an Error once the images contradict the positions.
  void add(SurveyFrame frame);
  /// The fruit so far. More frames may follow.
  Merged count();

 private:
  /// A row, its side, and which way the cameras look at it.
  using Face = std::tuple<std::string, std::string, int>;

  void place_waiting();
  void count_face(const Face& face, const FaceMap& map, Merged& merged) const;

  Grader grader_;
  MergerOptions options_;
  MotionCheck motion_;
  std::vector<SurveyFrame> waiting_;  ///< For the row's distance to be known.
  std::map<Face, FaceMap> maps_;
};

}  // namespace lyco

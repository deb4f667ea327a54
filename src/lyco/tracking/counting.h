#pragma once

#include <deque>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/measure/ripeness.h"
#include "lyco/tracking/classifier.h"
#include "lyco/tracking/face.h"

namespace lyco {

/// A sighting that is no view of a counted fruit.
struct LeftOut {
  FruitView view;
  Verdict verdict = Verdict::kUnconfirmed;
};

/// What was made of one track, for whoever fits the classifier.
struct JudgedTrack {
  std::vector<FruitView> views;
  Judgement judgement;
};

struct Count {
  std::vector<CountedFruit> fruit;  ///< Face by face, along the row.
  std::vector<LeftOut> left_out;
  std::vector<JudgedTrack> tracks;
  bool both_faces_merged = false;  ///< Whether fruit were seen from both faces, and counted once.
  bool both_faces_unmerged =
      false;  ///< Whether such fruit would have been counted twice, for want of depth.
};

/// Gives each physical fruit of the faces one identity. Fills in the row, the side and the stretch
/// of the `frames` that the faces' paths refer to.
Count count_fruit(std::deque<Face>& faces, const Grader& grader, std::vector<SurveyedFrame>& frames,
                  Findings& findings);

}  // namespace lyco

#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "lyco/pipeline/camera_watch.h"
#include "lyco/pipeline/totals.h"
#include "lyco/tracking/counting.h"
#include "lyco/trial/sums.h"

namespace lyco {

/// What places the frames of a run.
enum class SourceKind : std::uint8_t {
  kFramesTable,
  kPaperNames,  ///< They give no heading.
  kRecordings,
  kVideos,  ///< They give no positions.
};

struct SurveyResult {
  CountedRows counted;
  std::vector<LeftOut> left_out;
  PlotSums sums;
  Totals totals;
  std::vector<std::string> warnings;
  std::vector<JudgedTrack> tracks;
  std::vector<Camera> cameras;     ///< A trolley's, with the angles that the run showed.
  bool both_faces_merged = false;  ///< These two are the Count's.
  bool both_faces_unmerged = false;
};

/// Counts each fruit of a run once, and sums them per plot. It touches no file.
class Survey {
 public:
  /// A camera of `rig` that gives no frames lowers the coverage.
  Survey(Grader grader, SurveyOptions options, SourceKind kind = SourceKind::kFramesTable,
         Rig rig = {});

  /// Takes each camera's frames in the order taken.
  void add(FrameResult result);

  /// Of the frames so far; more may follow. An Error says why nothing can be counted.
  SurveyResult result(const Layout& layout);

  const Totals& totals() const { return totals_; }
  /// Those that frames were taken in.
  std::vector<std::string> rows() const;

 private:
  /// A face of a row, the trolley's heading, and the way in which a camera looked from it.
  using Outlook = std::tuple<std::string, std::string, int, int>;

  int number_of(const Camera& camera);
  std::vector<std::string> check_frames() const;
  void place_unused_frames(std::vector<SurveyedFrame>& frames) const;

  Grader grader_;
  SurveyOptions options_;
  SourceKind kind_;
  Rig rig_;
  Totals totals_;
  CameraWatch watch_;
  std::vector<Camera> cameras_;
  std::vector<SurveyedFrame> frames_;
  std::deque<TrackedFrame> usable_;
  /// For each, a usable frame if it has any, and the cameras that took frames.
  std::map<Outlook, std::pair<std::optional<int>, std::set<std::string>>> outlooks_;
  std::vector<std::pair<int, Outlook>> unused_;  ///< The frames that failed or have a flaw.
  int unplaced_ = 0;
  std::optional<double> first_unplaced_s_;
};

}  // namespace lyco

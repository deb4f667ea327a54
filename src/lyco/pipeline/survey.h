#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "lyco/pipeline/totals.h"
#include "lyco/tracking/image_motion.h"
#include "lyco/tracking/merger.h"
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
  SurveyResult result(const Layout& layout) const;

  const Totals& totals() const { return totals_; }
  /// Those that frames were taken in.
  std::vector<std::string> rows() const;

 private:
  /// A face of a row, the trolley's heading, and the way in which a camera looked from it.
  using Outlook = std::tuple<std::string, std::string, int, int>;

  Merged merge() const;
  void add_absent_cameras(std::vector<SurveyedFrame>& frames) const;
  std::vector<std::string> frame_warnings() const;

  Grader grader_;
  SurveyOptions options_;
  SourceKind kind_;
  Rig rig_;
  Totals totals_;
  std::vector<SurveyedFrame> frames_;
  std::deque<SurveyFrame> usable_;
  std::map<Outlook, std::set<std::string>> cameras_;
  std::map<std::size_t, ImageMotion> motion_;  ///< Of the video in hand, by its file.
  int black_ = 0;
  int lost_ = 0;
  int unplaced_ = 0;
  std::optional<double> first_unplaced_s_;
};

}  // namespace lyco

#pragma once

#include <map>
#include <set>

#include "lyco/plots/results.h"
#include "lyco/survey/image_motion.h"
#include "lyco/survey/merger.h"
#include "lyco/survey/source.h"

namespace lyco {

/// Stands between the frame pipeline and the merger: places each frame, and remembers it for the
/// tables and the report.
class Intake {
 public:
  Intake(const Source& source, Merger& merger) : source_(&source), merger_(&merger) {}

  /// Its `extra` is a Glance.
  void add(FrameResult& result);
  /// Hands on what was held back. An Error if no frame could be used.
  void finish();

  /// Gives the frames that were placed in a row, and an empty one for each camera that missed a
  /// face. It can be called once.
  std::vector<FrameInView> take_frames(const std::vector<FrameStretch>& stretches);
  /// Reads those frames again.
  FrameReader reader() const;
  const RunNotes& notes() const { return notes_; }

 private:
  /// A face of a row, the trolley's heading, and the way in which a camera looked from it.
  using Outlook = std::tuple<std::string, std::string, int, int>;

  void hand_on(SurveyFrame frame, std::size_t file, Corners corners);
  void hand_on_row();

  const Source* source_;
  Merger* merger_;
  std::vector<FrameInView> frames_;
  std::vector<std::pair<std::size_t, std::size_t>> origins_;  ///< Each one's file, and frame in it.
  std::pair<std::size_t, std::size_t> next_origin_;
  std::map<Outlook, std::set<std::string>> cameras_;
  std::map<std::size_t, ImageMotion> motion_;  ///< Of the video in hand, by its file.
  std::vector<SurveyFrame> row_;               ///< Held back until their heading is known.
  int used_ = 0;
  int black_ = 0;
  int lost_ = 0;
  int unplaced_ = 0;
  std::optional<double> first_unplaced_s_;
  RunNotes notes_;
};

}  // namespace lyco

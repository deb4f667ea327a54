#include "lyco/pipeline/survey.h"

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/tracking/constellation.h"

namespace lyco {

Survey::Survey(Grader grader, SurveyOptions options, SourceKind kind, Rig rig)
    : grader_(std::move(grader)),
      options_(std::move(options)),
      kind_(kind),
      rig_(std::move(rig)),
      totals_{.classes = grader_.classes()} {}

void Survey::add(FrameResult result) {
  const Frame& frame = result.frame;
  const int way = frame.place ? facing(frame.camera, frame.place->heading) : 0;
  totals_.add(result);
  if (!frame.place) {
    if (!first_unplaced_s_) first_unplaced_s_ = frame.time_s;
    unplaced_ += result.failure ? 0 : 1;
    return;
  }
  const auto& [row, position_mm, side, heading, pose] = *frame.place;
  frames_.push_back({frame.name, frame.path, frame.number, result.size, row, side,
                     frame.camera.name, 0, 0, frame.time});
  cameras_[{row, side, heading, way}].insert(frame.camera.name);
  black_ += result.flaw ? 1 : 0;
  if (result.failure || result.flaw) return;
  SurveyFrame& usable = usable_.emplace_back(
      SurveyFrame{static_cast<int>(frames_.size()) - 1, *frame.place, frame.camera, result.size,
                  std::move(result.sightings), result.coarse_depth});
  if (kind_ != SourceKind::kVideos) return;
  usable.camera.foreground_mm.reset();  // A video's lengths are not millimetres.
  const bool is_first = !motion_.contains(frame.file);
  if (is_first) motion_.clear();
  if (!motion_[frame.file].place(usable, std::move(result.corners)) && !is_first) ++lost_;
}

SurveyResult Survey::result(const Layout& layout) const {
  std::vector<std::string> warnings = frame_warnings();
  Merged merged = merge();
  CountedRows counted{grader_.classes(), frames_, std::move(merged.fruit),
                      kind_ != SourceKind::kVideos};
  for (const auto& [frame, start_mm, end_mm] : merged.stretches) {
    counted.frames[frame].start_mm = start_mm;
    counted.frames[frame].end_mm = end_mm;
  }
  if (kind_ != SourceKind::kVideos) add_absent_cameras(counted.frames);
  PlotSums sums = sum_plots(counted, layout, options_);
  for (const auto& more :
       {merged.warnings, totals_.warnings(), doubts_about(counted, sums, options_)})
    warnings.insert(warnings.end(), more.begin(), more.end());
  return {std::move(counted), std::move(merged.left_out), std::move(sums), totals_,
          std::move(warnings)};
}

std::vector<std::string> Survey::rows() const {
  std::set<std::string> rows;
  for (const auto& [outlook, cameras] : cameras_) rows.insert(std::get<0>(outlook));
  return {rows.begin(), rows.end()};
}

Merged Survey::merge() const {
  Merger merger(grader_, {kind_ == SourceKind::kVideos ? Carrier::kHand : Carrier::kTrolley,
                          options_.distance_mm});
  for (auto first = usable_.begin(); first != usable_.end();) {
    const auto end = std::find_if(first, usable_.end(), [&](const SurveyFrame& frame) {
      return frame.placement.row != first->placement.row;
    });
    std::vector<SurveyFrame> row(std::exchange(first, end), end);
    if (kind_ == SourceKind::kPaperNames) find_heading(row);
    for (SurveyFrame& frame : row) merger.add(std::move(frame));
  }
  return merger.count();
}

void Survey::add_absent_cameras(std::vector<SurveyedFrame>& frames) const {
  for (const auto& [outlook, present] : cameras_) {
    const auto& [row, side, heading, way] = outlook;
    for (const Camera& camera : rig_.cameras) {
      if (facing(camera, heading) != way || present.contains(camera.name)) continue;
      frames.push_back({.row = row, .side = side, .camera = camera.name});
    }
  }
}

std::vector<std::string> Survey::frame_warnings() const {
  if (usable_.empty() && unplaced_ > 0) {
    throw Error(
        "no frame falls within the position log; the first is from {}. Check the log's clock and "
        "time zone",
        format_time(Time::at(first_unplaced_s_.value_or(0))));
  }
  if (usable_.empty() && totals_.failed() > 0)
    throw Error("no frame could be used: {} failed, and {} are black", totals_.failed(), black_);
  std::vector<std::string> warnings;
  if (unplaced_ > 0)
    warnings.push_back(fmt::format("left out {} that the position log puts in no row",
                                   counted(unplaced_, "frame")));
  if (50 * lost_ > std::ssize(usable_)) {
    warnings.push_back(
        fmt::format("the camera's motion was lost in {} of {} frames, so the count is doubtful; "
                    "film more slowly, and in more light",
                    lost_, usable_.size()));
  }
  if (black_ > 0)
    warnings.push_back(fmt::format("left out {}; check the lamps", counted(black_, "black frame")));
  return warnings;
}

}  // namespace lyco

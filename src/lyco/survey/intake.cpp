#include "lyco/survey/intake.h"

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/survey/constellation.h"
#include "lyco/survey/glance.h"
#include "lyco/survey/reread.h"

namespace lyco {

void Intake::add(FrameResult& result) {
  if (next_origin_.first != result.file) next_origin_ = {result.file, 0};
  const auto origin = std::exchange(next_origin_, {result.file, next_origin_.second + 1});
  if (result.failure) notes_.failures.emplace_back(result.input.name, *result.failure);
  const std::optional<Stamp> stamp = source_->stamp(result);
  if (!stamp) {
    if (!first_unplaced_s_) first_unplaced_s_ = result.time_s;
    unplaced_ += result.failure ? 0 : 1;
    return;
  }
  const Placement& placement = stamp->placement;
  SurveyFrame frame{static_cast<int>(frames_.size()), placement, result.camera, result.size};
  origins_.push_back(origin);
  frames_.push_back({.name = result.input.name,
                     .file = is_footage_name(result.input.path) ? "" : result.input.path,
                     .size = result.size,
                     .row = placement.row,
                     .side = placement.side,
                     .camera = result.camera.name,
                     .time = stamp->time});
  cameras_[{placement.row, placement.side, placement.heading,
            facing(result.camera, placement.heading)}]
      .insert(result.camera.name);
  if (result.failure) return;

  auto& glance = std::any_cast<Glance&>(result.extra);
  ++(glance.black ? black_ : used_);
  if (glance.black) return;
  frame.coarse_depth = glance.coarse_depth;
  frame.sightings = std::move(glance.sightings);
  hand_on(std::move(frame), result.file, std::move(glance.corners));
}

void Intake::hand_on(SurveyFrame frame, std::size_t file, Corners corners) {
  if (source_->kind == SourceKind::kPaperNames) {
    if (!row_.empty() && row_.back().placement.row != frame.placement.row) hand_on_row();
    row_.push_back(std::move(frame));
    return;
  }
  if (source_->kind == SourceKind::kVideos) {
    frame.camera.foreground_mm.reset();  // A video's lengths are not millimetres.
    const bool is_first = !motion_.contains(file);
    if (is_first) motion_.clear();
    if (!motion_[file].place(frame, std::move(corners)) && !is_first) ++lost_;
  }
  merger_->add(std::move(frame));
}

void Intake::hand_on_row() {
  find_heading(row_);
  for (SurveyFrame& frame : row_) merger_->add(std::move(frame));
  row_.clear();
}

void Intake::finish() {
  hand_on_row();
  if (used_ == 0 && unplaced_ > 0) {
    throw Error(
        "no frame falls within the position log; the first is from {}. Check the log's clock and "
        "time zone",
        format_time(Time::at(first_unplaced_s_.value_or(0))));
  }
  if (used_ == 0) {
    throw Error("no frame could be used: {} failed, and {} are black", notes_.failures.size(),
                black_);
  }
  if (unplaced_ > 0) {
    notes_.warnings.push_back(fmt::format("left out {} that the position log puts in no row",
                                          counted(unplaced_, "frame")));
  }
  if (50 * lost_ > used_) {
    notes_.warnings.push_back(
        fmt::format("the camera's motion was lost in {} of {} frames, so the count is doubtful; "
                    "film more slowly, and in more light",
                    lost_, used_));
  }
  if (black_ > 0) {
    notes_.warnings.push_back(
        fmt::format("left out {}; check the lamps", counted(black_, "black frame")));
  }
}

std::vector<FrameInView> Intake::take_frames(const std::vector<FrameStretch>& stretches) {
  for (const auto& [frame, start_mm, end_mm] : stretches) {
    frames_[frame].start_mm = start_mm;
    frames_[frame].end_mm = end_mm;
  }
  if (source_->kind == SourceKind::kVideos || !source_->rig) return std::move(frames_);
  for (const auto& [outlook, present] : cameras_) {
    const auto& [row, side, heading, way] = outlook;
    for (const Camera& camera : source_->rig->cameras) {
      if (facing(camera, heading) != way || present.contains(camera.name)) continue;
      frames_.push_back({.row = row, .side = side, .camera = camera.name});
    }
  }
  return std::move(frames_);
}

FrameReader Intake::reader() const {
  return [this](const std::vector<int>& frames, const auto& take) {
    std::vector<WantedFrame> wanted;
    for (const int frame : frames) {
      if (frame >= std::ssize(origins_)) continue;
      wanted.push_back(
          {frame, source_->files[origins_[frame].first].input.path, origins_[frame].second});
    }
    reread(wanted, take);
  };
}

}  // namespace lyco

#include "lyco/pipeline/survey.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/tracking/trolley_faces.h"
#include "lyco/tracking/video_faces.h"
#include "lyco/trial/placing.h"

namespace lyco {
namespace {

void leave_out_repeats(const Placing& placing, std::vector<CountedFruit>& fruit,
                       std::vector<LeftOut>& left_out) {
  const auto repeats = std::ranges::stable_partition(
      fruit, [&](const CountedFruit& one) { return !placing.is_repeat(one); });
  for (const CountedFruit& one : repeats) {
    for (const FruitView& view : one.views) left_out.push_back({view, Verdict::kRepeat});
  }
  fruit.erase(repeats.begin(), repeats.end());
}

}  // namespace

Survey::Survey(Grader grader, SurveyOptions options, SourceKind kind, Rig rig)
    : grader_(std::move(grader)),
      options_(std::move(options)),
      kind_(kind),
      rig_(std::move(rig)),
      totals_{.classes = grader_.classes()} {}

void Survey::add(FrameResult result) {
  Frame& frame = result.frame;
  const int way =
      frame.place && !frame.place->pose ? facing(frame.camera, frame.place->heading) : 0;
  totals_.add(result);
  watch_.check(result);
  if (!frame.place) {
    if (!first_unplaced_s_) first_unplaced_s_ = frame.time_s;
    unplaced_ += result.failure ? 0 : 1;
    return;
  }
  const Place& place = *frame.place;
  const int index = static_cast<int>(frames_.size());
  const std::string problem = result.failure ? "unreadable" : result.flaw.value_or("");
  frames_.push_back({.name = frame.name,
                     .path = frame.path,
                     .number = frame.number,
                     .size = result.size,
                     .row = place.row,
                     .side = place.side,
                     .camera = frame.camera.name,
                     .start_mm = place.position_mm,
                     .end_mm = place.position_mm,
                     .time = frame.time,
                     .problem = problem});
  const Outlook outlook{place.row, place.side, place.heading, way};
  auto& [example, cameras] = outlooks_[outlook];
  cameras.insert(frame.camera.name);
  if (!problem.empty()) {
    unused_.emplace_back(index, outlook);
    // A video's poses go on through a frame that shows no fruit.
    if (frame.corners.empty()) return;
    result.sightings.clear();
  }
  example = index;
  const std::optional<double> time_s =
      frame.time_s || !frame.time ? frame.time_s : frame.time->unix_s();
  usable_.push_back({index, place, number_of(frame.camera), result.size,
                     std::move(result.sightings), result.coarse_depth, time_s,
                     std::move(frame.corners), std::move(result.markers)});
}

SurveyResult Survey::result(const Layout& layout) {
  Findings findings{.warnings = check_frames()};
  std::deque<Face> faces =
      kind_ == SourceKind::kVideos
          ? video_faces(usable_, cameras_,
                        {options_.distance_mm, options_.marker_mm, !totals_.from_footage}, findings)
          : trolley_faces(usable_, cameras_,
                          {options_.distance_mm, kind_ == SourceKind::kPaperNames}, findings);
  CountedRows counted{grader_.classes(), frames_};
  Count count = count_fruit(faces, grader_, counted.frames, findings);
  place_unused_frames(counted.frames);
  counted.fruit = std::move(count.fruit);
  counted.to_scale = kind_ != SourceKind::kVideos || std::ranges::any_of(faces, &Face::to_scale);
  counted.doubts = std::move(findings.doubts);
  counted.markers = std::move(findings.markers);

  std::vector<std::string>& warnings = findings.warnings;
  const Placing placing = place_plots(layout, counted, warnings);
  leave_out_repeats(placing, counted.fruit, count.left_out);
  PlotSums sums = sum_plots(counted, placing.layout, options_);
  for (const auto& more : {totals_.warnings(), doubts_about(counted, sums, options_)})
    warnings.insert(warnings.end(), more.begin(), more.end());
  return {std::move(counted),
          std::move(count.left_out),
          std::move(sums),
          totals_,
          std::move(warnings),
          std::move(count.tracks),
          std::move(findings.cameras),
          count.both_faces_merged,
          count.both_faces_unmerged};
}

std::vector<std::string> Survey::rows() const {
  std::set<std::string> rows;
  for (const auto& [outlook, cameras] : outlooks_) rows.insert(std::get<0>(outlook));
  return {rows.begin(), rows.end()};
}

int Survey::number_of(const Camera& camera) {
  const auto number = std::ranges::find(cameras_, camera.name, &Camera::name) - cameras_.begin();
  if (number == std::ssize(cameras_)) cameras_.push_back(camera);
  return static_cast<int>(number);
}

std::vector<std::string> Survey::check_frames() const {
  if (usable_.empty() && unplaced_ > 0) {
    throw Error(
        "no frame falls within the position log; the first is from {}. Check the log's clock and "
        "time zone",
        format_time(Time::at(first_unplaced_s_.value_or(0))));
  }
  if (!unused_.empty() && unused_.size() == frames_.size()) {
    const std::vector<std::string> of_depth = totals_.depth_check.warnings();
    throw Error("no frame could be used ({}){}", frames_.front().problem,
                of_depth.empty() ? "" : ". " + of_depth.front());
  }
  if (unplaced_ == 0) return {};
  return {
      fmt::format("left out {} that the position log puts in no row", counted(unplaced_, "frame"))};
}

/// They go to the faces of their fellows, as does an empty frame for each camera that took none
/// there.
void Survey::place_unused_frames(std::vector<SurveyedFrame>& frames) const {
  const auto join_fellows = [&](SurveyedFrame& frame, std::optional<int> fellow) {
    if (!fellow) return;
    frame.row = frames[*fellow].row;
    frame.side = frames[*fellow].side;
  };
  for (const auto& [index, outlook] : unused_) {
    SurveyedFrame& frame = frames[index];
    join_fellows(frame, outlooks_.at(outlook).first);
    const bool follows_one = kind_ == SourceKind::kVideos && frame.start_mm == frame.end_mm &&
                             index > 0 && frames[index - 1].path == frame.path;
    const SurveyedFrame& placed = follows_one ? frames[index - 1] : frame;
    frame.start_mm = frame.end_mm = (placed.start_mm + placed.end_mm) / 2;
  }
  if (kind_ == SourceKind::kVideos) return;
  for (const auto& [outlook, present] : outlooks_) {
    const auto& [row, side, heading, way] = outlook;
    for (const Camera& camera : rig_.cameras) {
      if (facing(camera, heading) != way || present.second.contains(camera.name)) continue;
      SurveyedFrame absent{.row = row, .side = side, .camera = camera.name};
      join_fellows(absent, present.first);
      frames.push_back(absent);
    }
  }
}

}  // namespace lyco

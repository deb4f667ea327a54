#include "lyco/sources/keyframes.h"

#include "lyco/core/error.h"

namespace lyco {

std::optional<PendingFrame> KeyframeSource::next() {
  while (ready_.empty()) {
    std::optional<PendingFrame> pending = source_->next();
    if (!pending) break;
    ++taken_;
    take(std::move(*pending));
  }
  if (ready_.empty()) end_video();
  if (ready_.empty()) return std::nullopt;
  PendingFrame first = std::move(ready_.front());
  ready_.pop_front();
  return first;
}

void KeyframeSource::take(PendingFrame pending) {
  if (!pending.read_grey || pending.frame.file != candidate_.frame.file) end_video();
  cv::Mat grey;
  try {
    if (selects_ && pending.read_grey) grey = pending.read_grey(kTrackedLongSide);
  } catch (const Error&) {
    grey.release();  // Reading its pixels fails again, and names it.
  }
  if (grey.empty()) {
    ready_.push_back(std::move(pending));
    return;
  }
  if (!tracker_) tracker_ = within(pending.frame.path, make_corner_tracker);
  hand_on(tracker_->add(grey, pending.frame.time_s.value_or(0)));
  if (tracker_->candidate() == followed_++) candidate_ = std::move(pending);
}

void KeyframeSource::hand_on(const std::optional<CornerTracker::Keyframe>& keyframe) {
  if (!keyframe) return;
  ready_.push_back(candidate_);
  ready_.back().frame.corners = keyframe->corners;
}

void KeyframeSource::end_video() {
  if (tracker_) hand_on(tracker_->finish());
  tracker_.reset();
  followed_ = 0;
}

}  // namespace lyco

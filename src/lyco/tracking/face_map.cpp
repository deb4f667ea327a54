#include "lyco/tracking/face_map.h"

#include <algorithm>
#include <limits>
#include <opencv2/core.hpp>

namespace lyco {

namespace {

constexpr float kHandUnsteadiness = 1.2e-4F;

/// The views that say most of where the camera was: whole fruit, near by.
std::vector<View> clearest(std::vector<View> views) {
  constexpr std::size_t kEnough = 12;
  std::ranges::stable_sort(views, std::greater(), [](const View& view) {
    return view.size / (view.sighting.relative_error + 0.05);
  });
  views.resize(std::min(views.size(), kEnough));
  return views;
}

}  // namespace

void FaceMap::Held::move(const cv::Vec2d& shift) {
  viewpoint.correction += shift;
  for (View& view : views) view.origin += shift;
}

int FaceMap::number_of(const Camera& camera) {
  const auto number = std::ranges::find(cameras_, camera.name, &Camera::name) - cameras_.begin();
  if (number == std::ssize(cameras_)) {
    cameras_.push_back(camera);
    camera_drift_.emplace_back();
    frames_taken_.emplace_back();
  }
  return static_cast<int>(number);
}

/// A fruit that looks much smaller than most is likely to be farther.
void FaceMap::guess_nearness(std::vector<View>& views) {
  constexpr double kFading = 0.99;
  constexpr double kSmallShare = 0.75;
  for (const View& view : views) {
    const double area = view.sighting.box.area();
    size_sum_ = kFading * size_sum_ + area * view.size;
    size_weight_ = kFading * size_weight_ + area;
  }
  for (View& view : views) {
    if (view.has_depth() || size_sum_ == 0) continue;
    view.nearness *= static_cast<float>(
        std::clamp(view.size * size_weight_ / size_sum_ / kSmallShare, 0.4, 1.0));
  }
}

void FaceMap::add(const SurveyFrame& frame, double distance_mm) {
  Held held{.viewpoint = {.frame = frame.number,
                          .camera = number_of(frame.camera),
                          .reported = frame.place(),
                          .row_from_camera = row_from_camera(frame),
                          .lens = frame.lens(),
                          .size = frame.size,
                          .coarse_depth = frame.coarse_depth},
            .views = views_of(frame, plane_, distance_mm)};
  guess_nearness(held.views);
  if (carrier_ == Carrier::kHand) {
    for (View& view : held.views) view.unsteadiness = kHandUnsteadiness;
  }
  const auto is_another_stop = [&](const Held& other) {
    return other.viewpoint.reported != held.viewpoint.reported ||
           other.viewpoint.camera == held.viewpoint.camera;
  };
  if (std::ranges::any_of(stop_, is_another_stop)) flush();
  stop_.push_back(std::move(held));
}

void FaceMap::flush() {
  if (stop_.empty()) return;
  correct_stop();
  for (Held& held : stop_) extend_tracks(held);
  stop_.clear();
}

/// A track that its camera has failed to confirm would only catch other strays.
bool FaceMap::is_stale(const Track& track) const {
  constexpr int kConfirmingViews = 3;
  constexpr int kPatience = 5;
  const auto views = std::ssize(track.views());
  if (views >= kConfirmingViews) return false;
  const Viewpoint& last = viewpoint_of(track.views().back());
  return frames_taken_[last.camera] - last.frames_before > kPatience * views;
}

/// Appends to `pairs`, and numbers the views from `first`.
void FaceMap::find_pairs(const std::vector<View>& views, const cv::Vec2d& reach, int first,
                         std::vector<Pair>& pairs) {
  double start = std::numeric_limits<double>::max();
  double end = -start;
  for (const View& view : views) {
    // A guessed distance may be out by half, in this view or in the track's first.
    const double slack = reach[0] + 0.5 * (1 + std::abs(view.slope[0])) / view.nearness;
    start = std::min(start, view.place()[0] - slack);
    end = std::max(end, view.place()[0] + slack);
  }
  std::vector<std::pair<int, const Track*>> nearby;
  for (auto entry = tracks_along_row_.lower_bound(start);
       entry != tracks_along_row_.end() && entry->first <= end;) {
    const Track& track = tracks_[entry->second];
    if (is_stale(track)) {
      entry = tracks_along_row_.erase(entry);
    } else {
      nearby.emplace_back(entry++->second, &track);
    }
  }
  for (int i = first; const View& view : views) {
    for (const auto& [index, track] : nearby) {
      if (const auto likeness = track->compare(view, reach)) pairs.push_back({i, index, *likeness});
    }
    ++i;
  }
}

void FaceMap::correct_stop() {
  const Correction expected = odometer_.move_to(stop_.front().viewpoint.reported);
  std::vector<Pair> pairs;
  int count = 0;
  bool with_depth = false;
  for (Held& held : stop_) {
    held.move(expected.mean + camera_drift_[held.viewpoint.camera]);
    find_pairs(clearest(held.views), reach_of(expected.variance), count, pairs);
    count += static_cast<int>(held.views.size());
    with_depth = with_depth || std::ranges::any_of(held.views, &View::has_depth);
  }
  std::optional<Correction> showed = find_shift(pairs, expected.variance);
  if (showed) showed->mean += expected.mean;
  const cv::Vec2d shift = odometer_.settle(showed, with_depth) - expected.mean;
  for (Held& held : stop_) held.move(shift);

  // Cameras that take turns and share no fruit each follow their own, at their own scale.
  if (stop_.size() == 1 && cameras_.size() > 1) {
    camera_drift_[stop_.front().viewpoint.camera][0] += 0.05 * std::clamp(shift[0], -20.0, 20.0);
  }
}

void FaceMap::extend_tracks(Held& held) {
  std::vector<Pair> pairs;
  find_pairs(held.views, {}, 0, pairs);
  std::vector<int> track_of(held.views.size(), -1);
  for (const Pair& pair : choose_pairs(std::move(pairs))) track_of[pair.view] = pair.track;

  for (std::size_t i = 0; i < held.views.size(); ++i) {
    View& view = held.views[i];
    view.viewpoint = static_cast<int>(viewpoints_.size());
    const auto index = static_cast<int>(views_.size());
    views_.push_back(view);
    if (track_of[i] >= 0) {
      tracks_[track_of[i]].add(view, index);
    } else {
      tracks_along_row_.emplace(view.place()[0], static_cast<int>(tracks_.size()));
      tracks_.emplace_back(view, index);
    }
  }
  held.viewpoint.frames_before = frames_taken_[held.viewpoint.camera]++;
  viewpoints_.push_back(std::move(held.viewpoint));
}

}  // namespace lyco

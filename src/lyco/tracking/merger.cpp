#include "lyco/tracking/merger.h"

#include <fmt/format.h>

#include "lyco/core/text.h"
#include "lyco/tracking/anchors.h"
#include "lyco/tracking/constellation.h"
#include "lyco/tracking/fusion.h"

namespace lyco {
namespace {

constexpr std::size_t kMostWaiting = 2000;
/// A slip that moves fruit farther is worth a warning.
constexpr double kNotableSlipMm = 200;

void leave_out(const std::vector<int>& views, Verdict verdict, const FaceMap& map, Merged& merged) {
  for (const int index : views) {
    const View& view = map.views()[index];
    merged.left_out.push_back({{map.viewpoint_of(index).frame, view.sighting.box}, verdict});
  }
}

void locate(CountedFruit& fruit, const Identity& identity, const FaceMap& map,
            const Anchors& anchors) {
  const Track& track = *identity.track;
  double lead_mm = 0;
  for (const int view : track.views()) lead_mm += anchors.lead_mm[map.views()[view].viewpoint];
  fruit.x_mm = track.place()[0] - lead_mm / static_cast<double>(track.views().size());
  fruit.z_mm = track.place()[1];
  // A guessed focal length scales distances alone.
  if (lens_of(map.cameras()[map.viewpoint_of(track.views().front()).camera]) &&
      track.distance_error() < 0.2 * track.distance()) {
    fruit.y_mm = map.plane().y_at(track.distance());
  }
}

}  // namespace

Merger::Merger(Grader grader, const MergerOptions& options)
    : grader_(std::move(grader)), options_(options), motion_(options.distance_mm) {}

void Merger::add(SurveyFrame frame) {
  const bool has_positions = options_.carrier == Carrier::kTrolley;
  if (has_positions) motion_.add(frame);
  const bool is_ready = !has_positions || motion_.distance_mm(frame.camera.name);
  waiting_.push_back(std::move(frame));
  if (is_ready || waiting_.size() == kMostWaiting) place_waiting();
}

void Merger::place_waiting() {
  for (const SurveyFrame& frame : waiting_) {
    const Place& placement = frame.placement;
    const Camera& camera = frame.camera;
    const double distance_mm = motion_.distance_mm(camera.name).value_or(kUsualDistanceMm);
    const Plane plane{placement.heading * camera.position_mm[1], facing(camera, placement.heading)};
    const Face face{placement.row, placement.side, plane.facing};
    maps_.try_emplace(face, plane, options_.carrier).first->second.add(frame, distance_mm);
  }
  waiting_.clear();
}

Merged Merger::count() {
  motion_.finish();
  place_waiting();
  Merged merged;
  for (auto& [face, map] : maps_) {
    map.flush();
    count_face(face, map, merged);
  }
  std::ranges::stable_sort(merged.fruit, [](const CountedFruit& a, const CountedFruit& b) {
    return a.row != b.row ? natural_less(a.row, b.row)
                          : std::tie(a.side, a.x_mm) < std::tie(b.side, b.x_mm);
  });
  return merged;
}

void Merger::count_face(const Face& face, const FaceMap& map, Merged& merged) const {
  const auto& [row, side, facing] = face;
  const std::vector<Identity> identities = join_tracks(map);
  const Judge judge(map, identities);
  const Anchors anchors = anchor_to_row(map);
  for (const Identity& identity : identities) {
    const Verdict verdict = judge.verdict_on(identity);
    leave_out(identity.repeats, Verdict::kRepeat, map, merged);
    if (verdict != Verdict::kCounted) {
      leave_out(identity.views, verdict, map, merged);
      continue;
    }
    CountedFruit& fruit = merged.fruit.emplace_back(fuse(identity, map, grader_));
    fruit.row = row;
    fruit.side = side;
    locate(fruit, identity, map, anchors);
  }

  const double distance =
      judge.near_distance_mm().value_or(motion_.distance_mm("").value_or(kUsualDistanceMm));
  for (std::size_t i = 0; const Viewpoint& viewpoint : map.viewpoints()) {
    const auto [start, end] = viewpoint.stretch_at(map.plane().y_at(distance));
    const double shift = viewpoint.correction[0] - anchors.lead_mm[i++];
    merged.stretches.push_back({viewpoint.frame, start + shift, end + shift});
  }
  if (anchors.slip_mm > kNotableSlipMm) {
    merged.warnings.push_back(fmt::format(
        "row {}: the positions part from the images by up to {:.0f} mm. The wheel seems to have "
        "slipped, so the images were followed; if it did not, check the rig's fx and depth_unit_mm",
        row, anchors.slip_mm));
  }
}

}  // namespace lyco

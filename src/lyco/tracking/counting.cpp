#include "lyco/tracking/counting.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "lyco/core/text.h"
#include "lyco/tracking/fusion.h"
#include "lyco/tracking/joining.h"

namespace lyco {
namespace {

bool has_depth(const Face& face) {
  return std::ranges::any_of(face.paths, [](const Path& path) {
    return lens_of(path.camera) && !path.viewpoints.front().frame->coarse_depth.empty();
  });
}

/// Faces are told apart by where the camera looks, even if the run gives them one name.
void pair_faces(std::deque<Face>& faces, Count& count) {
  std::map<std::string, std::vector<Face*>> by_row;
  for (Face& face : faces) by_row[face.row].push_back(&face);
  for (const auto& [row, of_row] : by_row) {
    if (of_row.size() != 2) continue;
    if (of_row[0]->side == of_row[1]->side) {
      for (Face* face : of_row)
        face->side +=
            std::string(face->side.empty() ? "" : " ") + (face->facing > 0 ? "right" : "left");
    }
    if (has_depth(*of_row[0]) && has_depth(*of_row[1]) && of_row[0]->facing != of_row[1]->facing) {
      count.both_faces_merged |= join_faces(*of_row[0], *of_row[1]) > 0;
    } else {
      count.both_faces_unmerged = true;
    }
  }
}

/// From where to where the picture shows the near fruit.
void set_stretch(const Path& path, const Viewpoint& viewpoint, double row_distance,
                 SurveyedFrame& frame) {
  constexpr double kSteepest = 0.2;
  const cv::Size2d size = viewpoint.frame->size;
  const cv::Vec3d plane = viewpoint.row_plane / row_distance;
  std::array<std::vector<double>, 2> ends;
  for (const cv::Point2d edge : {cv::Point2d(0, size.height / 2),
                                 {size.width, size.height / 2},
                                 {size.width / 2, 0},
                                 {size.width / 2, size.height}}) {
    const cv::Vec3d ray = viewpoint.pose.rotation() * cv::normalize(cv::Vec3d(path.lens.ray(edge)));
    const cv::Vec3d point =
        viewpoint.pose.translation() + ray / std::max(plane.dot(ray), kSteepest * cv::norm(plane));
    ends[0].push_back(point[0]);
    ends[1].push_back(point[2]);
  }
  frame.start_mm = std::ranges::min(ends[0]);
  frame.end_mm = std::ranges::max(ends[0]);
  frame.bottom_mm = std::ranges::min(ends[1]);
  frame.top_mm = std::ranges::max(ends[1]);
}

void leave_out(const std::vector<TrackView>& views, Verdict verdict, Count& count) {
  for (const TrackView& view : views)
    count.left_out.push_back({{view.frame, view.sighting->box}, verdict});
}

void count_face(const Face& face, const Grader& grader, std::vector<SurveyedFrame>& frames,
                Count& count) {
  const UsualFruit usual = UsualFruit::of(face.tracks.front());
  for (const Track& track : face.tracks.front()) {
    const Judgement judgement = judge(track, usual);
    JudgedTrack& judged = count.tracks.emplace_back(JudgedTrack{.judgement = judgement});
    for (const TrackView& view : track.views)
      judged.views.push_back({view.frame, view.sighting->box});
    leave_out(track.repeats, Verdict::kRepeat, count);
    if (judgement.verdict != Verdict::kCounted) {
      leave_out(track.views, judgement.verdict, count);
      continue;
    }
    CountedFruit& fruit = count.fruit.emplace_back(fuse(track, grader, face.scaled_by_markers));
    fruit.row = face.row;
    fruit.side = face.side;
    fruit.confidence = judgement.probability;
    fruit.x_mm = track.centre_mm[0];
    fruit.z_mm = track.centre_mm[2];
    // A guessed focal length scales distances alone.
    if (lens_of(track.path->camera) && track.relative_distance_error < 0.2)
      fruit.y_mm = track.centre_mm[1];
  }
  for (const Path& path : face.paths) {
    for (const Viewpoint& viewpoint : path.viewpoints) {
      SurveyedFrame& frame = frames[viewpoint.frame->index];
      frame.row = face.row;
      frame.side = face.side;
      set_stretch(path, viewpoint, usual.row_distance, frame);
    }
  }
}

}  // namespace

Count count_fruit(std::deque<Face>& faces, const Grader& grader, std::vector<SurveyedFrame>& frames,
                  Findings& findings) {
  std::vector<Findings> of_face(faces.size());
  tbb::parallel_for(std::size_t{0}, faces.size(),
                    [&](std::size_t i) { join_paths(faces[i], of_face[i]); });
  for (Findings& found : of_face) {
    std::ranges::move(found.doubts, std::back_inserter(findings.doubts));
    std::ranges::move(found.warnings, std::back_inserter(findings.warnings));
  }
  Count count;
  pair_faces(faces, count);
  for (const Face& face : faces) count_face(face, grader, frames, count);
  std::ranges::stable_sort(count.fruit, [](const CountedFruit& a, const CountedFruit& b) {
    return a.row != b.row ? natural_less(a.row, b.row)
                          : std::tie(a.side, a.x_mm) < std::tie(b.side, b.x_mm);
  });
  return count;
}

}  // namespace lyco

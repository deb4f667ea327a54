#include "lyco/report/track_table.h"

namespace lyco {

Table track_table(const SurveyResult& result) {
  TableOf table("tracks", result.tracks);
  table
      .with("status",
            [](const JudgedTrack& track) { return verdict_name(track.judgement.verdict); })
      .with(
          "probability", [](const JudgedTrack& track) { return track.judgement.probability; }, 4)
      .with("views", &JudgedTrack::views)
      .with("image",
            [&](const JudgedTrack& track) {
              return result.counted.frames[track.best_view.frame].name;
            })
      .with("x", [](const JudgedTrack& track) { return track.best_view.box.x; })
      .with("y", [](const JudgedTrack& track) { return track.best_view.box.y; })
      .with("width", [](const JudgedTrack& track) { return track.best_view.box.width; })
      .with("height", [](const JudgedTrack& track) { return track.best_view.box.height; })
      .with("with_depth", [](const JudgedTrack& track) { return track.judgement.with_depth; });
  for (std::size_t i = 0; i < kFeatureCount; ++i)
    table.with(
        features().at(i).name,
        [i](const JudgedTrack& track) { return track.judgement.values.at(i); }, 4);
  return table;
}

}  // namespace lyco

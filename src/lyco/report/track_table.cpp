#include "lyco/report/track_table.h"

namespace lyco {

Table track_table(const SurveyResult& result) {
  struct Line {
    int track = 0;
    const Judgement* judgement = nullptr;
    FruitView view;
  };
  std::vector<Line> lines;
  for (int number = 1; const JudgedTrack& track : result.tracks) {
    for (const FruitView& view : track.views) lines.push_back({number, &track.judgement, view});
    ++number;
  }
  TableOf table("tracks", std::move(lines));
  table.with("track", &Line::track)
      .with("status", [](const Line& line) { return verdict_name(line.judgement->verdict); })
      .with(
          "probability", [](const Line& line) { return line.judgement->probability; }, 4)
      .with("image", [&](const Line& line) { return result.counted.frames[line.view.frame].name; })
      .with("x", [](const Line& line) { return line.view.box.x; })
      .with("y", [](const Line& line) { return line.view.box.y; })
      .with("width", [](const Line& line) { return line.view.box.width; })
      .with("height", [](const Line& line) { return line.view.box.height; })
      .with("with_depth", [](const Line& line) { return line.judgement->with_depth; });
  for (std::size_t i = 0; i < kFeatureCount; ++i)
    table.with(
        features().at(i).name, [i](const Line& line) { return line.judgement->values.at(i); }, 4);
  return table;
}

}  // namespace lyco

#include "lyco/run/survey_record.h"

#include "lyco/core/table.h"

namespace lyco {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlotPart, row, start_mm, end_mm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MarkerPair, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlacedMarker, id, row, side, x_mm)

Json survey_record(const SurveyResult& result) {
  const CountedRows& counted = result.counted;
  Json frames = Json::array();
  for (const SurveyedFrame& frame : counted.frames)
    frames.push_back({frame.name, frame.row, frame.side, frame.size.width, frame.size.height});
  Json plots = Json::array();
  for (const PlotSum& sum : result.sums.plots)
    plots.push_back(
        {{"parts", sum.plot.parts}, {"markers", sum.plot.markers}, {"frame", sum.frame}});
  // fruit.csv has no lengths whose unit is unknown.
  Json places = Json::array();
  for (std::size_t i = 0; i < counted.fruit.size() && !counted.to_scale; ++i) {
    const CountedFruit& fruit = counted.fruit[i];
    places.push_back({round_to(fruit.x_mm, 0), round_to(fruit.z_mm.value_or(0), 0)});
  }
  return {{"frames", std::move(frames)},        {"plots", std::move(plots)},
          {"places", std::move(places)},        {"to_scale", counted.to_scale},
          {"markers", counted.markers},         {"warnings", result.warnings},
          {"failures", result.totals.failures}, {"extent", result.sums.extent}};
}

void restore_survey(const Json& record, SurveyResult& result) {
  CountedRows& counted = result.counted;
  counted.frames.clear();
  for (const Json& frame : record.at("frames")) {
    counted.frames.push_back({.name = frame.at(0),
                              .size = {frame.at(3).get<int>(), frame.at(4).get<int>()},
                              .row = frame.at(1),
                              .side = frame.at(2)});
  }
  for (std::size_t i = 0; PlotSum& sum : result.sums.plots) {
    const Json& plot = record.at("plots").at(i++);
    plot.at("parts").get_to(sum.plot.parts);
    plot.at("markers").get_to(sum.plot.markers);
    plot.at("frame").get_to(sum.frame);
  }
  for (std::size_t i = 0; const Json& place : record.at("places")) {
    CountedFruit& fruit = counted.fruit.at(i++);
    fruit.x_mm = place.at(0);
    fruit.z_mm = place.at(1).get<double>();
  }
  record.at("extent").get_to(result.sums.extent);
  counted.to_scale = record.at("to_scale");
  record.at("markers").get_to(counted.markers);
  record.at("warnings").get_to(result.warnings);
  record.at("failures").get_to(result.totals.failures);
}

}  // namespace lyco

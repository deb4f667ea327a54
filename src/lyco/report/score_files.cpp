#include "lyco/io/json.h"
#include "lyco/report/score_output.h"

namespace lyco {
namespace {

Json interval_json(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}

Json tally_json(const Tally& tally) {
  return {{"tp", tally.tp},           {"fp", tally.fp},
          {"fn", tally.fn},           {"precision", tally.precision()},
          {"recall", tally.recall()}, {"f1", tally.f1()}};
}

Json matches_json(const Matches& matches) {
  Json json = tally_json(matches.tally);
  json["intervals"] = {{"precision", interval_json(matches.precision)},
                       {"recall", interval_json(matches.recall)},
                       {"f1", interval_json(matches.f1)}};
  return json;
}

Json at_iou_json(const MatchesAtIou& matches, const std::vector<std::string>& classes) {
  Json json = matches_json(matches.all);
  json.update({{"iou", matches.iou}, {"by_class", Json::object()}, {"by_camera", Json::object()}});
  for (std::size_t i = 0; i < classes.size(); ++i) {
    json["by_class"][classes[i]] = tally_json(matches.by_class[i]);
  }
  for (const auto& [camera, tally] : matches.by_camera) {
    json["by_camera"][camera] = tally_json(tally);
  }
  return json;
}

}  // namespace

std::string score_json(const Scores& scores) {
  const CountScores& counts = scores.counts;
  Json json = {
      {"images", scores.images.size()},
      {"classes", scores.classes},
      {"min_score", scores.min_score},
      {"coco",
       {{"segm", scores.segm.value_or(CocoScores()).figures}, {"bbox", scores.bbox.figures}}},
      {"ap_by_class", Json::object()},
      {"near_fruit", matches_json(scores.near)},
      {"counts",
       {{"labelled", counts.labelled},
        {"counted", counts.counted},
        {"error", counts.error},
        {"bias", counts.bias},
        {"intervals",
         {{"error", interval_json(counts.error_interval)},
          {"bias", interval_json(counts.bias_interval)}}}}},
      {"confusion", scores.confusion}};
  for (const MatchesAtIou& matches : scores.matches) {
    json["matches"].push_back(at_iou_json(matches, scores.classes));
  }
  for (std::size_t i = 0; i < scores.classes.size(); ++i) {
    json["ap_by_class"][scores.classes[i]] = scores.best_coco().classes[i].ap;
  }
  return to_text(json, 1) + "\n";
}

Table image_score_table(const Scores& scores, const Labels& truth) {
  TableOf table("images", scores.images);
  table.add("image", [&](std::size_t i) { return truth.images[i].name; })
      .add("camera", [&](std::size_t i) { return truth.images[i].camera; });
  return table.with("labelled", &ImageScores::labelled)
      .with("counted", &ImageScores::counted)
      .with("tp", [](const ImageScores& image) { return image.at_half().tp; })
      .with("fp", [](const ImageScores& image) { return image.at_half().fp; })
      .with("fn", [](const ImageScores& image) { return image.at_half().fn; });
}

}  // namespace lyco

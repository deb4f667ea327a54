#include <fmt/format.h>

#include "lyco/core/text.h"
#include "lyco/report/score_output.h"

namespace lyco {
namespace {

using Cells = std::vector<std::string>;

/// A wider table fits no screen; the JSON has them all.
constexpr std::size_t kMaxConfusedClasses = 12;

std::string format_interval(const std::optional<Interval>& interval, int decimals = 3) {
  return interval
             ? fmt::format("{:.{}f} to {:.{}f}", interval->low, decimals, interval->high, decimals)
             : "NA";
}

Cells tally_row(const std::string& name, const Tally& tally) {
  return {name,
          std::to_string(tally.tp),
          std::to_string(tally.fp),
          std::to_string(tally.fn),
          format_figure(tally.precision()),
          format_figure(tally.recall()),
          format_figure(tally.f1())};
}

TextTable matches_table(const Scores& scores) {
  TextTable table{
      .title =
          fmt::format("Matches by {}, {}", scores.segm ? "masks" : "boxes",
                      scores.min_score > 0 ? fmt::format("at score {} or more", scores.min_score)
                                           : "of all detections"),
      .header = {"", "hits", "false", "missed", "precision", "recall", "F1", "F1, 95%"}};
  const auto add = [&](const std::string& name, const Matches& matches) {
    table.rows.emplace_back(tally_row(name, matches.tally)).push_back(format_interval(matches.f1));
  };
  for (const MatchesAtIou& matches : scores.matches) {
    add(fmt::format("IoU {}", matches.iou), matches.all);
  }
  add("near fruit", scores.near);
  return table;
}

/// A group's matches at IoU 0.5, and its F1 at the other two.
Cells group_row(const std::string& name, const Scores& scores, const auto& tally_in) {
  Cells row = tally_row(name, tally_in(scores.matches[1]));
  for (const int i : {0, 2}) row.push_back(format_figure(tally_in(scores.matches.at(i)).f1()));
  return row;
}

TextTable group_table(const std::string& group) {
  return {
      .title = fmt::format("By {}, at IoU 0.5", group),
      .header = {"", "hits", "false", "missed", "precision", "recall", "F1", "F1 0.25", "F1 0.75"}};
}

TextTable class_table(const Scores& scores, const std::vector<std::size_t>& classes) {
  TextTable table = group_table("class");
  table.header.emplace_back("AP");
  for (const std::size_t i : classes) {
    Cells row =
        group_row(scores.classes[i], scores, [&](const MatchesAtIou& m) { return m.by_class[i]; });
    row.push_back(format_figure(scores.best_coco().classes[i].ap));
    table.rows.push_back(std::move(row));
  }
  return table;
}

TextTable camera_table(const Scores& scores) {
  TextTable table = group_table("camera");
  for (const auto& [camera, tally] : scores.matches[0].by_camera) {
    table.rows.push_back(
        group_row(camera, scores, [&](const MatchesAtIou& m) { return m.by_camera.at(camera); }));
  }
  return table;
}

TextTable coco_table(const Scores& scores, std::size_t first, const std::string& title) {
  TextTable table{.title = title, .header = {""}, .rows = {{"masks"}, {"boxes"}}};
  for (std::size_t i = first; i < first + kCocoFigureNames.size() / 2; ++i) {
    table.header.emplace_back(kCocoFigureNames.at(i));
    table.rows[0].push_back(format_figure(scores.segm ? scores.segm->figures.at(i) : std::nullopt));
    table.rows[1].push_back(format_figure(scores.bbox.figures.at(i)));
  }
  return table;
}

TextTable count_table(const CountScores& counts) {
  return {
      .title = fmt::format("Counts: {} counted, {} labelled", counts.counted, counts.labelled),
      .header = {"", "fruit an image", "95%"},
      .rows = {
          {"mean error", format_figure(counts.error, 2), format_interval(counts.error_interval, 2)},
          {"bias", format_figure(counts.bias, 2), format_interval(counts.bias_interval, 2)}}};
}

TextTable confusion_table(const Scores& scores, std::vector<std::size_t> classes) {
  const std::size_t none = scores.classes.size();
  classes.push_back(none);
  TextTable table{.title = "Class confusion: labelled down, predicted across", .header = {""}};
  for (const std::size_t labelled : classes) {
    table.header.push_back(labelled == none ? "missed" : scores.classes[labelled]);
    Cells& row =
        table.rows.emplace_back(1, labelled == none ? "false alarm" : scores.classes[labelled]);
    for (const std::size_t predicted : classes) {
      row.push_back(labelled == none && predicted == none
                        ? ""
                        : std::to_string(scores.confusion[labelled][predicted]));
    }
  }
  return table;
}

}  // namespace

std::vector<std::size_t> classes_in_use(const Scores& scores) {
  std::vector<std::size_t> classes;
  for (std::size_t i = 0; i < scores.classes.size(); ++i) {
    if (scores.matches[0].by_class[i] != Tally()) classes.push_back(i);
  }
  return classes;
}

std::vector<TextTable> score_tables(const Scores& scores) {
  const std::vector<std::size_t> classes = classes_in_use(scores);
  std::vector<TextTable> tables{matches_table(scores)};
  if (classes.size() > 1) tables.push_back(class_table(scores, classes));
  if (!scores.matches[0].by_camera.empty()) tables.push_back(camera_table(scores));
  tables.push_back(coco_table(scores, 0, "COCO average precision"));
  tables.push_back(coco_table(scores, kCocoFigureNames.size() / 2, "COCO average recall"));
  tables.push_back(count_table(scores.counts));
  if (classes.size() > 1 && classes.size() <= kMaxConfusedClasses) {
    tables.push_back(confusion_table(scores, classes));
  }
  return tables;
}

}  // namespace lyco

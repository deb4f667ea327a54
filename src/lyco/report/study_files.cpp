#include "lyco/core/table.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/csv.h"
#include "lyco/report/study_output.h"

namespace lyco {
namespace {

constexpr const char* kLabelsName = "labels.csv";
constexpr const char* kOneClassName = "one_class.csv";
constexpr const char* kTwoClassesName = "two_classes.csv";

Table label_table(const Study& study) {
  return TableOf("labels", study.label_counts)
      .with("set", &LabelCount::set)
      .with("camera", &LabelCount::camera)
      .with("images", &LabelCount::images)
      .with("fruit", [](const LabelCount& count) { return count.ripe + count.unripe; })
      .with("ripe", &LabelCount::ripe)
      .with("unripe", &LabelCount::unripe);
}

Table method_table(const Study& study, const std::vector<FruitGroup>& groups) {
  struct Line : PaperTally {
    const Method* method;
    std::string camera;
    FruitGroup group;
    double iou;
  };
  std::vector<Line> lines;
  const auto add = [&](const Method& method, const std::string& camera, const PaperScores& scores) {
    for (const FruitGroup group : groups) {
      for (std::size_t i = 0; i < kPaperIous.size(); ++i)
        lines.push_back({scores.at(group, i), &method, camera, group, kPaperIous.at(i)});
    }
  };
  for (const Method& method : study.methods) {
    add(method, kAllCameras, method.all);
    for (const auto& [camera, scores] : method.by_camera) add(method, camera, scores);
  }
  return TableOf("scores", std::move(lines))
      .with("model", [](const Line& line) { return line.method->model; })
      .with("depth_filter", [](const Line& line) { return line.method->depth_filter; })
      .with("camera", &Line::camera)
      .with("class", [](const Line& line) { return group_name(line.group); })
      .with("iou", &Line::iou)
      .with("tp", &Line::tp)
      .with("fp", &Line::fp)
      .with("fn", &Line::fn)
      .with("precision", &Line::precision, 4)
      .with("recall", &Line::recall, 4)
      .with("f1", &Line::f1, 4)
      .with("literal_fn", &Line::untouched)
      .with("literal_recall", &Line::literal_recall, 4)
      .with("ms_per_frame", [](const Line& line) { return line.method->ms_per_frame; }, 1);
}

}  // namespace

std::vector<std::string> study_file_names() {
  return {kLabelsName, kOneClassName, kTwoClassesName, kReportName};
}

void write_study(const Study& study, const OutputFolder& folder) {
  write_csv(folder.staged(kLabelsName), label_table(study));
  write_csv(folder.staged(kOneClassName), method_table(study, {FruitGroup::kFruit}));
  write_csv(folder.staged(kTwoClassesName),
            method_table(study, {FruitGroup::kRipe, FruitGroup::kUnripe}));
  write_file(folder.staged(kReportName), study_page(study));
}

}  // namespace lyco

#include "lyco/core/text.h"
#include "lyco/formats/csv.h"
#include "lyco/formats/data_table.h"
#include "lyco/formats/output_folder.h"
#include "lyco/study/study_output.h"

namespace lyco {
namespace {

constexpr const char* kLabelsName = "labels.csv";
constexpr const char* kOneClassName = "one_class.csv";
constexpr const char* kTwoClassesName = "two_classes.csv";

std::string labels_csv(const Study& study) {
  std::string text = csv_row("set", "camera", "images", "fruit", "ripe", "unripe");
  for (const auto& [set, camera, images, ripe, unripe] : study.label_counts) {
    text += csv_row(set, camera, images, ripe + unripe, ripe, unripe);
  }
  return text;
}

std::string scores_csv(const Study& study, const std::vector<FruitGroup>& groups) {
  std::string text =
      csv_row("model", "depth_filter", "camera", "class", "iou", "tp", "fp", "fn", "precision",
              "recall", "f1", "literal_fn", "literal_recall", "ms_per_frame");
  const auto add = [&](const Method& method, const std::string& camera, const PaperScores& scores) {
    for (const FruitGroup group : groups) {
      for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
        const PaperTally& tally = scores.at(group, i);
        text +=
            csv_row(method.model, method.depth_filter, camera, group_name(group), kPaperIous.at(i),
                    tally.tp, tally.fp, tally.fn, format_figure(tally.precision(), 4),
                    format_figure(tally.recall(), 4), format_figure(tally.f1(), 4), tally.untouched,
                    format_figure(tally.literal_recall(), 4), round_to(method.ms_per_frame, 1));
      }
    }
  };
  for (const Method& method : study.methods) {
    add(method, kAllCameras, method.all);
    for (const auto& [camera, scores] : method.by_camera) add(method, camera, scores);
  }
  return text;
}

}  // namespace

std::vector<std::string> study_file_names() {
  return {kLabelsName, kOneClassName, kTwoClassesName, kReportName};
}

void write_study(const Study& study, const OutputFolder& folder) {
  write_file(folder.staged(kLabelsName), labels_csv(study));
  write_file(folder.staged(kOneClassName), scores_csv(study, {FruitGroup::kFruit}));
  write_file(folder.staged(kTwoClassesName),
             scores_csv(study, {FruitGroup::kRipe, FruitGroup::kUnripe}));
  write_file(folder.staged(kReportName), study_page(study));
}

}  // namespace lyco

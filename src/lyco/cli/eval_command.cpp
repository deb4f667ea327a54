#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/io/output_folder.h"
#include "lyco/report/score_output.h"
#include "lyco/run/evaluate.h"

namespace lyco {
namespace {

struct EvalCommand {
  EvalOptions options;
  bool json = false;

  Exit run(Progress& progress) const {
    const Scores scores = evaluate(options, progress);
    if (json) {
      fmt::print("{}", score_json(scores));
    } else {
      for (const TextTable& table : score_tables(scores)) fmt::print("{}\n", format_table(table));
      if (!options.out.empty()) fmt::print("Report: {}\n", (options.out / kReportName).string());
    }
    return Exit::kDone;
  }
};

}  // namespace

void add_eval_command(Program& program) {
  const auto eval = std::make_shared<EvalCommand>();
  CLI::App& command = program.add_command(
      program.root(), "eval", "Compare the fruit that a model found with your labels",
      "lyco eval --truth labels/ --predictions out/detections.json --out scores",
      [eval](Progress& progress) { return eval->run(progress); });
  EvalOptions& options = eval->options;
  command
      .add_option(
          "--truth", options.truth,
          "Your labels: a COCO, CVAT or data.yaml file, or a labelme, YOLO or Pascal VOC folder")
      ->required()
      ->type_name("LABELS");
  command
      .add_option("--predictions", options.predictions,
                  "What the model found: a detections.json, a COCO results list, or a folder of "
                  "YOLO text files")
      ->required()
      ->type_name("FILE");
  command.add_option("--out", options.out, "Folder for a report with curves and the worst images")
      ->type_name("DIR");
  command.add_flag("--json", eval->json, "Print the scores as JSON");
  command
      .add_option("--min-score", options.min_score,
                  "Ignore detections with a lower score in F1 and the counts. Average precision "
                  "(AP) still uses them")
      ->check(between(0, 1))
      ->type_name("X");
  add_class_options(command, options.classes);
  add_read_options(command, options.read);
  add_split_option(command, options.read, "Which split of a YOLO set to score; default: val");
}

}  // namespace lyco

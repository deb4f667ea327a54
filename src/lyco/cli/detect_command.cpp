#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/core/text.h"
#include "lyco/detect/detect.h"
#include "lyco/formats/output_folder.h"

namespace lyco {
namespace {

Exit run_detection(const DetectOptions& options, Progress& progress) {
  const Totals totals = detect(options, progress);
  fmt::print("{} of fruit in {}: {} ripe, {} unripe\n", counted(totals.fruit, "sighting"),
             counted(totals.images - totals.failed, "image"), totals.ripe, totals.unripe);
  if (totals.failed > 0) fmt::print("{} failed\n", counted(totals.failed, "image"));
  fmt::print("Report: {}\n", (options.out / kReportName).string());
  return totals.failed > 0 ? Exit::kPartlyDone : Exit::kDone;
}

}  // namespace

void add_detect_command(Program& program) {
  const auto options = std::make_shared<DetectOptions>();
  CLI::App& command = program.add_command(
      program.root(), "detect", "Find, outline, grade and count the fruit in photos",
      "lyco detect photos/ --out out",
      [options](Progress& progress) { return run_detection(*options, progress); });
  DetectorOptions& detector = options->detector;
  command.add_option("INPUT", options->inputs, "Images, or folders to search for them")
      ->required()
      ->type_name("");
  command.add_option("--out", options->out, "Folder for the tables, masks and report")
      ->required()
      ->type_name("DIR");
  command.add_option("--model", options->model, "A bundled model, or one from `lyco train`")
      ->capture_default_str()
      ->type_name("NAME|FILE");
  command
      .add_option("--min-score", detector.min_score,
                  "Keep fruit with at least this score; default: the model's")
      ->check(between(0, 1))
      ->type_name("X");
  command
      .add_option("--size", detector.size,
                  "The network's long side: larger finds smaller fruit; default: the model's")
      ->check(between(kMinNetworkSize, kMaxNetworkSize))
      ->type_name("N");
  command
      .add_option("--max-detections", detector.max_detections,
                  "Keep the best N in each image; default: no limit")
      ->check(between(1, 1e9))
      ->type_name("N");
  add_choice<std::optional<RipeBy>, RipeBy>(
      command, "--ripe-by", detector.ripe_by,
      {{"class", RipeBy::kClass}, {"colour", RipeBy::kColour}},
      "The model's class (default, if it has a ripe one), or the paper's colour rule");
  add_choice(command, "--overlays", options->overlays,
             {{"none", Overlays::kNone}, {"sample", Overlays::kSample}, {"all", Overlays::kAll}},
             "Which images to draw the outlines on");
  std::vector<std::pair<std::string, Precision>> precisions;
  for (const Precision precision :
       {Precision::kAuto, Precision::kInt8, Precision::kBf16, Precision::kF32}) {
    precisions.emplace_back(precision_name(precision), precision);
  }
  add_choice(command, "--precision", detector.precision, precisions, "The network's arithmetic");
  command
      .add_option("--detections", options->detections,
                  "Take the masks from this COCO file, and run no model")
      ->excludes("--model", "--size", "--max-detections", "--precision")
      ->type_name("FILE");
}

}  // namespace lyco

#include "lyco/cli/finder_options.h"

#include "lyco/detect/finder.h"

namespace lyco {

void add_detector_options(CLI::App& command, DetectorOptions& options) {
  command
      .add_option("--min-score", options.min_score,
                  "Keep fruit with at least this score; default: the model's")
      ->check(between(0, 1))
      ->type_name("X");
  command
      .add_option("--size", options.size,
                  "The network's long side: larger finds smaller fruit; default: the model's")
      ->check(between(kMinNetworkSize, kMaxNetworkSize))
      ->type_name("N");
  std::vector<std::pair<std::string, Tiles>> tilings;
  for (const Tiles tiles : {Tiles::kAuto, Tiles::kAlways, Tiles::kOff}) {
    tilings.emplace_back(kTilesNames.at(static_cast<std::size_t>(tiles)), tiles);
  }
  add_choice(command, "--tiles", options.tiles, tilings,
             "Look closer for small fruit in large photos; default: auto, but off with --size");
  command
      .add_option("--max-detections", options.max_detections,
                  "Keep the best N in each image; default: no limit")
      ->check(between(1, 1e9))
      ->type_name("N");
  add_choice<std::optional<RipeBy>, RipeBy>(
      command, "--ripe-by", options.ripe_by,
      {{"class", RipeBy::kClass}, {"colour", RipeBy::kColour}},
      "The model's class (default, if it has a ripe one), or the paper's colour rule");
  std::vector<std::pair<std::string, Precision>> precisions;
  for (const Precision precision :
       {Precision::kAuto, Precision::kInt8, Precision::kBf16, Precision::kF32}) {
    precisions.emplace_back(precision_name(precision), precision);
  }
  add_choice(command, "--precision", options.precision, precisions, "The network's arithmetic");
}

void add_finder_options(CLI::App& command, FinderOptions& options) {
  command
      .add_option("--model", options.model,
                  "A bundled model, `classical`, or one from `lyco train`")
      ->capture_default_str()
      ->type_name("NAME|FILE");
  add_detector_options(command, options.detector);
  command
      .add_option("--detections", options.detections,
                  "Take the masks from this COCO file, and run no model")
      ->excludes("--model", "--size", "--tiles", "--max-detections", "--precision")
      ->type_name("FILE");
}

}  // namespace lyco

#include "lyco/cli/finder_options.h"

#include "lyco/detect/finder.h"
#include "lyco/detect/shard.h"

namespace lyco {
namespace {

/// `names` are those of an enumeration's values, in order.
template <typename Value>
std::vector<std::pair<std::string, Value>> by_name(std::span<const char* const> names) {
  std::vector<std::pair<std::string, Value>> choices;
  for (const char* name : names) choices.emplace_back(name, static_cast<Value>(choices.size()));
  return choices;
}

}  // namespace

void add_device_option(CLI::App& command, Device& device) {
  add_choice(command, "--device", device, by_name<Device>(kDeviceNames), "Where the network runs");
}

void add_shard_option(CLI::App& command, std::optional<Shard>& shard) {
  command
      .add_option_function<std::string>(
          "--shard", [&shard](const std::string& text) { shard = parse_shard(text); },
          "Do the Ith of N parts, counted from 1; `lyco merge` joins them")
      ->type_name("I/N");
}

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
  add_choice(command, "--tiles", options.tiles, by_name<Tiles>(kTilesNames),
             "Look closer for small fruit in large photos; default: auto, but off with --size, in "
             "videos and in surveys");
  command
      .add_option("--max-detections", options.max_detections,
                  "Keep the best N in each image; default: no limit")
      ->check(between(1, 1e9))
      ->type_name("N");
  add_choice(command, "--ripe-by", options.ripe_by, by_name<RipeBy>(kRipeByNames),
             "The model's class (default, if it has a ripe one), or the paper's colour rule");
  add_choice(command, "--precision", options.precision, by_name<Precision>(kPrecisionNames),
             "The network's arithmetic");
  add_device_option(command, options.device);
}

void add_finder_options(CLI::App& command, FinderOptions& options) {
  command
      .add_option("--model", options.model,
                  "`fast`, `accurate`, `open`, `classical`, or one from `lyco train`")
      ->capture_default_str()
      ->type_name("NAME|FILE");
  add_detector_options(command, options.detector);
  command
      .add_option("--detections", options.detections,
                  "Take the masks from this COCO file, and run no model")
      ->excludes("--model", "--size", "--tiles", "--max-detections", "--precision", "--device")
      ->type_name("FILE");
}

}  // namespace lyco

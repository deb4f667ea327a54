#include "lyco/detect/options.h"

#include "lyco/engine/precision.h"
#include "lyco/measure/ripeness.h"
#include "lyco/net/model.h"

namespace lyco {

std::vector<Field> fields_of(DetectorOptions& options) {
  return {
      {"model", &options.model, "fast, accurate, open, classical, or a file from `lyco train`",
       "NAME|FILE"},
      {"min_score",
       &options.min_score,
       "Keep the fruit with at least this score; default: the model's",
       "X",
       {0, 1}},
      {"size",
       &options.size,
       "Scale each image to this long side. A larger one finds smaller fruit; default: the model's",
       "N",
       {kMinNetworkSize, kMaxNetworkSize}},
      {.name = "tiles",
       .member = &options.tiles,
       .help = "Search large photos tile by tile for small fruit; default: auto, but off with "
               "--size, in videos and in surveys",
       .choices = kTilesNames},
      {"max_detections",
       &options.max_detections,
       "Keep the best N fruit in each image; default: no limit",
       "N",
       {1, 1e9}},
      {.name = "ripe_by",
       .member = &options.ripe_by,
       .help = "Call a fruit ripe by the model's class (default), or by colour (more than half of "
               "it is red)",
       .choices = kRipeByNames},
      {"ripe_classes", &options.ripe_classes,
       "The classes that count as ripe; default: those of the model, such as fully_ripened",
       "NAME,..."},
      {.name = "precision",
       .member = &options.precision,
       .help = "The kind of numbers that the network computes with",
       .choices = kPrecisionNames},
      {.name = "device",
       .member = &options.device,
       .help = "Where the network runs",
       .choices = kDeviceNames},
      {.name = "cores", .member = &options.cores, .limits = {1, 4096}},
      {"detections", &options.detections, "Take the fruit from this COCO file, and run no model",
       "FILE"},
  };
}

}  // namespace lyco

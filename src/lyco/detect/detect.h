#pragma once

#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/detect/detector.h"
#include "lyco/detect/summary.h"

namespace lyco {

enum class Overlays : std::uint8_t { kNone, kSample, kAll };

struct DetectOptions {
  std::vector<fs::path> inputs;  ///< Images, and folders of them.
  fs::path out;
  std::string model = "fast";  ///< A bundled model's name, or a file.
  fs::path detections;         ///< A COCO file whose masks are taken in place of running the model.
  DetectorOptions detector;
  Overlays overlays = Overlays::kSample;
};

/// Finds the fruit in every image, on all cores, and writes the tables, masks and report into
/// `options.out`. An image that cannot be read is marked as failed, and the rest are done.
Totals detect(const DetectOptions& options, Progress& progress);

}  // namespace lyco

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lyco/detect/detector.h"
#include "lyco/detect/inputs.h"
#include "lyco/formats/json.h"

namespace lyco {

struct FinderOptions {
  std::string model = "fast";  ///< A bundled model's name, `classical`, or a file.
  fs::path detections;         ///< A COCO file whose masks are taken in place of running the model.
  DetectorOptions detector;
};

/// Where the fruit of a run come from.
struct Finder {
  /// Any number of threads may call it at once. An Error fails that image alone.
  std::function<std::vector<Fruit>(const InputImage&, const cv::Mat&)> find;
  Grader grader;
  std::optional<double> min_score;
  std::string description;  ///< For the report.
  /// For run.json: the `model`, null where there is none, and all `settings` that shape the fruit.
  Json record;
};

/// Runs a bundled model or a model file.
Finder model_finder(const std::string& model, const DetectorOptions& options, Progress& progress);

/// Takes the masks of a COCO file: all of them, unless `options` has a score cut.
Finder file_finder(const fs::path& file, const std::vector<InputImage>& images,
                   const DetectorOptions& options, Progress& progress);

/// Whichever of the two `options` ask for.
Finder make_finder(const FinderOptions& options, const std::vector<InputImage>& images,
                   Progress& progress);

}  // namespace lyco

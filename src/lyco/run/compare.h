#pragma once

#include <string>
#include <vector>

#include "lyco/detect/detector.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/reader.h"
#include "lyco/study/study.h"

namespace lyco {

struct CompareOptions {
  fs::path truth;
  fs::path train;  ///< Training labels, to be counted beside the test labels; empty for none.
  ReadOptions read;
  ClassOptions classes;  ///< Only its renames apply.
  /// Each is `MODEL` or `NAME=MODEL`, where MODEL is as `--model` takes it.
  std::vector<std::string> models{"classical", "fast"};
  DetectorOptions detector;
  fs::path depth;       ///< A folder of depth images; empty for no depth filter.
  fs::path rig;         ///< Default: the paper's cut-offs.
  std::string camera;   ///< The rig's camera for the images that name none.
  std::string example;  ///< The image to draw on. Default: one with many fruit of both kinds.
  fs::path out;
};

/// Runs every model on the test images, scores it as the paper does with and without the depth
/// filter, and writes the tables and the page into `options.out`.
Study compare(const CompareOptions& options, Progress& progress);

}  // namespace lyco

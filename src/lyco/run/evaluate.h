#pragma once

#include "lyco/eval/scores.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/reader.h"

namespace lyco {

struct EvalOptions {
  fs::path truth;
  fs::path predictions;
  fs::path out;  ///< For the report. Default: nothing is written.
  ReadOptions read;
  ClassOptions classes;
  std::optional<double>
      min_score;  ///< For all but COCO's figures. Default: every detection counts.
};

Scores evaluate(const EvalOptions& options, Progress& progress);

}  // namespace lyco

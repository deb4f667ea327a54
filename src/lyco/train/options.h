#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lyco/labels/classes.h"
#include "lyco/labels/reader.h"

namespace lyco {

inline constexpr double kFineTuningMinutes = 3;
inline constexpr double kFromScratchMinutes = 60;

struct TrainOptions {
  std::vector<fs::path> train;
  fs::path val;  ///< Default: some of the training images are set aside.
  fs::path out;
  ReadOptions read;
  ClassOptions classes;
  std::vector<std::string> ripe_classes;  ///< Default: those whose names say so.
  std::string architecture;               ///< To start from random weights.
  std::string init;         ///< The model to start from. With neither: the bundled `fast`.
  std::optional<int> size;  ///< Default: the starting model's.
  std::optional<double> minutes;
  std::optional<int> iterations;
  std::uint64_t seed = 0;
  std::string licence;  ///< Default: the starting model's.
  bool overwrite = false;
};

}  // namespace lyco

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lyco/engine/precision.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/reader.h"

namespace lyco {

inline constexpr double kFineTuningMinutes = 3;
inline constexpr double kFromScratchMinutes = 60;

inline constexpr int kPaperIterations = 200'000;
inline constexpr const char* kRandomInit = "random";

enum class RecipeName : std::uint8_t {
  kQuick,  ///< lyco's own. A trained model is fine-tuned, in small steps that keep what it knows.
  kFull,   ///< lyco's own for a new model, even if the starting model is trained.
  kPaper,
};

inline constexpr std::array kRecipeNames{"quick", "full", "paper"};

struct TrainOptions {
  std::vector<fs::path> train;
  std::vector<double> shares;  ///< Of the crops, for each of `train`. Default: by their sizes.
  /// Default: the val split of a YOLO set; or else some training images, except in the paper's
  /// recipe.
  fs::path val;
  fs::path out;
  ReadOptions read;
  ClassOptions classes;
  std::vector<std::string> ripe_classes;      ///< Default: those whose names say so.
  std::vector<std::string> ungraded_classes;  ///< They teach finding, and nothing of ripeness.
  /// Ungraded too, but for the fruit whose colour tells their stage.
  std::vector<std::string> graded_by_colour;
  std::string architecture;  ///< Default: that of `init`.
  /// A bundled model, a file, a name on the hub or kRandomInit. Default: random weights for
  /// `fast`, ImageNet's for another architecture, and without one the bundled `fast`.
  std::string init;
  /// A model that completes the sets with boxes alone. Default: a model that is fine-tuned
  /// outlines their boxes itself.
  std::string teacher;
  RecipeName recipe = RecipeName::kQuick;
  std::optional<int> size;  ///< Default: the starting model's.
  std::optional<double> minutes;
  std::optional<int> iterations;
  Device device = Device::kCpu;
  double pace = 1;  ///< Multiplies every learning rate.
  std::uint64_t seed = 0;
  std::string licence;  ///< Default: the starting model's.
  bool overwrite = false;

  bool paper_recipe() const { return recipe == RecipeName::kPaper; }
};

}  // namespace lyco

#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "lyco/eval/matching.h"

namespace lyco {

/// AP needs the detections down to this score.
inline constexpr double kApScore = 0.05;

inline constexpr int kRecallPoints = 101;
/// The best precision at each recall from 0 to 1.
using PrecisionCurve = std::array<double, kRecallPoints>;

inline constexpr auto kCocoFigureNames =
    std::to_array<std::string_view>({"AP", "AP50", "AP75", "AP small", "AP medium", "AP large",
                                     "AR@1", "AR@10", "AR", "AR small", "AR medium", "AR large"});

struct CocoScores {
  struct OfClass {
    std::optional<double> ap;
    std::optional<double> ap50;
    PrecisionCurve curve50{};
  };

  /// In the order of kCocoFigureNames; unknown where no class has such truth.
  std::array<std::optional<double>, kCocoFigureNames.size()> figures;
  std::vector<OfClass> classes;

  std::optional<double> ap() const { return figures[0]; }
  std::optional<double> ap50() const { return figures[1]; }
};

/// COCO's figures as pycocotools gives them, except that every detection is scored, not the best
/// hundred. `found` has the images and classes of `truth`, and `matchers` one matcher an image.
CocoScores score_coco(const Labels& truth, const Labels& found, std::vector<Matcher>& matchers);

std::vector<Matcher> make_matchers(const Labels& truth, const Labels& found, Geometry geometry);

}  // namespace lyco

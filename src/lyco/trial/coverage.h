#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/trial/layout.h"

namespace lyco {

/// The shares of a plot that were in view, to three decimals.
struct PlotCoverage {
  /// Of its length, for the camera that saw least. A fruit that only this one could see is missing.
  double whole = 0;
  std::map<std::string, double> by_side;
  /// False where nothing says where the plot ends. The shares are then of the stretch that the
  /// cameras passed, which may be any part of the plot.
  bool has_extent = true;
  /// Of the height between the lowest and the highest place in view, on the worst face.
  std::optional<double> height;
  /// What a camera missed, and why. Empty if that is little.
  std::string problem;
};

/// The stretches of each row that each camera had in view.
class Coverage {
 public:
  /// `frames` must outlive it.
  explicit Coverage(const std::vector<SurveyedFrame>& frames);

  /// `plot` is one of the layout's, or of `whole_rows` if that has none.
  PlotCoverage of(const Plot& plot, const Layout& layout) const;
  /// A plot for each row, from the first to the last place that was in view.
  std::vector<Plot> whole_rows() const;

 private:
  struct Stretch {
    double start_mm;
    double end_mm;
  };

  /// One camera's frames of one face.
  struct Pass {
    std::vector<const SurveyedFrame*> frames;  ///< In the order of their middles.
    std::vector<Stretch> seen;                 ///< Apart, and in order.
    std::optional<Stretch> heights;            ///< Its frames' median ones.

    double length_within(const PlotPart& part) const;
    std::span<const SurveyedFrame* const> frames_within(const PlotPart& part) const;
  };

  using Face = std::map<std::string, Pass>;  ///< By camera.
  using Row = std::map<std::string, Face>;   ///< By side.

  static std::vector<Stretch> united(std::vector<Stretch> stretches);
  static std::optional<double> height_share(const Face& face);
  /// From the first to the last place at which a frame of the row was taken, within `part`.
  static PlotPart passed(const Row& row, const PlotPart& part);

  std::map<std::string, Row> rows_;
};

}  // namespace lyco

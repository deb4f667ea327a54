#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lyco/trial/layout.h"

namespace lyco {

/// Finds plots by their place in a row.
class PlotIndex {
 public:
  struct Part {
    double start_mm;
    double end_mm;
    int plot;
  };

  explicit PlotIndex(const std::vector<Plot>& plots);

  /// A plot holds both its ends, but where two plots meet the place is the later one's.
  std::optional<int> plot_at(const std::string& row, double x_mm) const;
  std::optional<int> first_plot_of(const std::string& row) const;
  /// Those that share some length with the stretch.
  std::span<const Part> parts_in(const std::string& row, double start_mm, double end_mm) const;

 private:
  std::span<const Part> parts_of(const std::string& row) const;

  std::map<std::string, std::vector<Part>> rows_;  ///< Each in order along the row.
};

}  // namespace lyco

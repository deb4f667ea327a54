#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/table.h"

namespace lyco {

/// The plots.csv of several surveys, as one table.
struct Season {
  /// One plot in one survey.
  struct Line {
    std::string plot;
    Date date;
    std::optional<Time> time;
    std::vector<Cell> values;  ///< One for each column of `header`.

    /// Empty where the value is no text.
    std::string text(std::size_t column) const;
  };

  /// Every column that a survey has, and last `survey`, which names its folder.
  std::vector<std::string> header;
  std::vector<Line> lines;  ///< By date, and then as they were given.
  std::vector<std::string> surveys;

  std::optional<std::size_t> find(std::string_view column) const;
};

/// Reads one column's numbers from any line. They are unknown if no survey has the column.
class SeasonColumn {
 public:
  SeasonColumn(const Season& season, std::string_view name) : place_(season.find(name)) {}

  std::optional<double> operator()(const Season::Line& line) const;

 private:
  std::optional<std::size_t> place_;
};

}  // namespace lyco

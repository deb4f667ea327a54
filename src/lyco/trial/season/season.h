#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lyco/core/table.h"

namespace lyco {

/// The names that layouts have for a column, with the usual one first.
inline constexpr const char* kGenotypeColumn = "genotype|variety|cultivar|accession|entry";
inline constexpr const char* kHouseColumn =
    "house|greenhouse|glasshouse|compartment|site|location|trial";
inline constexpr const char* kReplicateColumn = "rep|replicate";

/// What a survey's figures depend on besides the plants: its model, settings and kind of source,
/// each under its name in run.json. What is not known is absent.
using SurveyMethod = std::map<std::string, std::string>;

/// How many fruit have a diameter of 0 to 5 mm, 5 to 10 mm and so on. The last bin has no end.
using SizeCounts = std::array<int, 30>;
inline constexpr int kSizeBinMm = 5;

/// The plots.csv of several surveys, as one table.
struct Season {
  struct Survey {
    std::string name;  ///< Its folder.
    SurveyMethod method;
    /// Whether a fruit that was seen from both faces of its row was counted once.
    bool faces_merged = false;
  };

  /// One plot in one survey.
  struct Line {
    std::string plot;
    Date date;
    std::optional<Time> time;
    std::size_t survey = 0;
    std::vector<Cell> values;     ///< One for each column of `header`.
    std::set<std::string> sides;  ///< Of its faces; none if the survey does not name them.
    SizeCounts sizes{};

    /// Empty where the value is no text, or there is no such column.
    std::string text(std::optional<std::size_t> column) const;
  };

  /// One plot throughout the season.
  struct Plot {
    Line layout;    ///< Its name, and the latest text of each column.
    int house = 0;  ///< Plots of one name in two houses are two plots.
  };

  /// Every column that a survey has, and last `survey`, which names its folder.
  std::vector<std::string> header;
  std::vector<std::size_t> layout_columns;  ///< Those that the user added.
  std::vector<Line> lines;                  ///< By date, and then as they were given.
  std::vector<Survey> surveys;
  std::vector<Plot> plots;              ///< In the layout's order.
  std::vector<std::string> unfinished;  ///< Folders that a survey left without its results.

  /// "a|b" asks for a column with either name.
  std::optional<std::size_t> find(std::string_view column) const;
  std::vector<std::string> survey_names() const;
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

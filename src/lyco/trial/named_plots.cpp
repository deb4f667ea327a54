#include "lyco/trial/named_plots.h"

#include <algorithm>
#include <ranges>
#include <regex>
#include <set>

#include "lyco/core/error.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

/// The plots by all that they are called.
std::map<std::string, std::size_t> plots_by_name(const Layout& layout) {
  std::map<std::string, std::size_t> plots;
  for (std::size_t i = 0; i < layout.plots.size(); ++i) plots.emplace(layout.plots[i].name, i);
  for (std::size_t i = 0; i < layout.plots.size(); ++i) {
    if (!layout.plots[i].id.empty()) plots.emplace(layout.plots[i].id, i);
  }
  return plots;
}

template <typename Map>
std::set<std::string> names_in(const Map& map) {
  const auto names = std::views::keys(map);
  return {names.begin(), names.end()};
}

class PlotNames {
 public:
  explicit PlotNames(const Layout& layout)
      : plots_(plots_by_name(layout)), matcher_(names_in(plots_), "plot") {}

  bool has(const std::string& name) const { return plots_.contains(name); }

  std::optional<std::size_t> whole(const std::string& name) const {
    const std::optional<std::string> known = matcher_.match(name);
    return known ? std::optional(plots_.at(*known)) : std::nullopt;
  }

  /// Field Book calls a photo PLOT_TRAIT_N_TIME or TRAIT_PLOT_TIME, by its version. Both the plot
  /// and the trait may hold underscores. The longest name of a plot wins.
  std::optional<std::size_t> part_of(const std::string& name) const {
    static const std::regex kTime(R"([_ -]\d{4}-\d\d-\d\d[-_ T]\d\d)");
    std::smatch time;
    const bool timed = std::regex_search(name, time, kTime);
    const std::string rest = timed ? time.prefix().str() : name;
    for (std::size_t end = rest.size(); end > 0; --end) {
      if (end < rest.size() && rest[end] != '_' && rest[end] != ' ') continue;
      if (const auto plot = whole(rest.substr(0, end))) return plot;
    }
    for (std::size_t start = 0; timed && start < rest.size(); ++start) {
      if (rest[start] != '_') continue;
      if (const auto plot = whole(rest.substr(start + 1))) return plot;
    }
    return std::nullopt;
  }

 private:
  std::map<std::string, std::size_t> plots_;
  NameMatcher matcher_;
};

/// `is_common` says that other folders have a file of this name too, as photos 1, 2 and 3 do.
std::optional<std::size_t> plot_of_file(const fs::path& file, bool is_common,
                                        const PlotNames& names) {
  if (names.has(file)) return names.whole(file);
  const std::string stem = file.filename();
  const std::optional<std::size_t> by_stem = names.part_of(stem);
  for (fs::path folder = file.parent_path(); folder.has_filename(); folder = folder.parent_path()) {
    const std::optional<std::size_t> by_folder = names.whole(folder.filename());
    if (!by_folder) continue;
    if (!by_stem || by_stem == by_folder) return by_folder;
    // They disagree. One that is spelt as in the layout is the likelier.
    if (names.has(stem) != names.has(folder.filename()))
      return names.has(stem) ? by_stem : by_folder;
    return is_common ? by_folder : std::nullopt;
  }
  return by_stem;
}

/// Each row, from the first thing that it shows to the last.
std::map<std::string, PlotPart> extents_of(const CountedRows& counted) {
  std::map<std::string, PlotPart> rows;
  const auto include = [&](const std::string& row, double x_mm) {
    PlotPart& part = rows.try_emplace(row, PlotPart{row, x_mm, x_mm}).first->second;
    part = {row, std::min(part.start_mm, x_mm - 1), std::max(part.end_mm, x_mm + 1)};
  };
  for (const SurveyedFrame& frame : counted.frames) {
    for (const double x_mm : {frame.start_mm, frame.end_mm}) include(frame.row, x_mm);
  }
  for (const CountedFruit& fruit : counted.fruit) include(fruit.row, fruit.x_mm);
  return rows;
}

}  // namespace

std::map<std::string, std::size_t> match_to_plots(const std::vector<std::string>& files,
                                                  const Layout& layout) {
  const PlotNames names(layout);
  std::map<fs::path, int> uses;
  for (const std::string& file : files) ++uses[fs::path(file).filename()];
  std::map<std::string, std::size_t> plots;
  for (const std::string& file : files) {
    const auto plot = plot_of_file(file, uses[fs::path(file).filename()] > 1, names);
    if (plot) plots[file] = *plot;
  }
  if (plots.empty()) {
    throw Error(
        "no file is named after a plot: the files are {}, and the plots are {}. Name each "
        "file or its folder after its plot, or give the layout start_marker and end_marker",
        list_some({files.begin(), files.end()}), list_some(names_in(plots_by_name(layout))));
  }
  return plots;
}

Layout place_by_names(Layout layout, const CountedRows& counted,
                      std::vector<std::string>& warnings) {
  const std::map<std::string, PlotPart> rows = extents_of(counted);
  std::set<std::string> unmatched = names_in(rows);
  for (const auto& [row, plot] : match_to_plots({unmatched.begin(), unmatched.end()}, layout)) {
    layout.plots[plot].parts.push_back(rows.at(row));
    unmatched.erase(row);
  }
  std::set<std::string> summed;
  for (Plot& plot : layout.plots) {
    if (plot.parts.empty()) plot.problem = "no file is named after it";
    if (plot.parts.size() > 1) summed.insert(plot.name);
  }
  warnings.emplace_back(
      "Plots were matched to files by name, so neighbours' fruit may be among their counts. "
      "`lyco markers` prints markers that keep them out.");
  if (!unmatched.empty()) {
    warnings.push_back(
        fmt::format("Left out, since the name matches no plot or two: {}.", list_some(unmatched)));
  }
  if (!summed.empty()) {
    warnings.push_back(
        fmt::format("Several files were added up, as if each showed other fruit, for plot {}.",
                    list_some(summed)));
  }
  return layout;
}

}  // namespace lyco

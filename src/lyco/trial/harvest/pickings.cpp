#include "lyco/trial/harvest/pickings.h"

#include <algorithm>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/io/table/sheet.h"
#include "lyco/trial/names.h"
#include "lyco/trial/season/season.h"

namespace lyco {
namespace {

/// For each line, the first that has the same cells, which may be itself.
std::vector<std::size_t> first_copies(const Sheet& sheet) {
  std::map<std::vector<std::string_view>, std::size_t> seen;
  std::vector<std::size_t> firsts;
  firsts.reserve(sheet.size());
  for (std::size_t i = 0; i < sheet.size(); ++i)
    firsts.push_back(seen.try_emplace(sheet.cells(i), i).first->second);
  return firsts;
}

/// Which lines repeat an earlier one by mistake. One line that comes again may be a second crate of
/// the same weight. Several different ones in a row are not, nor is a sheet that has all twice.
std::vector<bool> pasted_lines(const std::vector<std::size_t>& firsts) {
  std::map<std::size_t, int> copies;
  for (const std::size_t first : firsts) ++copies[first];
  const bool all_twice = copies.size() > 1 && std::ranges::min(std::views::values(copies)) > 1;
  std::vector<bool> pasted(firsts.size());
  for (std::size_t start = 0, end = 0; start < firsts.size(); start = ++end) {
    std::set<std::size_t> originals;
    while (end < firsts.size() && firsts[end] != end) originals.insert(firsts[end++]);
    for (std::size_t i = start; i < end; ++i) pasted[i] = all_twice || originals.size() > 1;
  }
  return pasted;
}

std::vector<bool> name_identical_lines(const Sheet& sheet, const fs::path& path,
                                       const std::vector<std::optional<double>>& weights,
                                       Progress& progress) {
  const std::vector<std::size_t> firsts = first_copies(sheet);
  std::vector<bool> pasted = pasted_lines(firsts);
  for (const bool is_pasted : {true, false}) {
    std::set<std::string> lines;
    for (std::size_t i = 0; i < sheet.size(); ++i) {
      if (firsts[i] != i && pasted[i] == is_pasted && weights[i] > 0.0)
        lines.insert(fmt::format("line {} to line {}", sheet.line(i), sheet.line(firsts[i])));
    }
    if (lines.empty()) continue;
    progress.warn(fmt::format(
        "{}: some lines are identical: {}. {}", path.string(), list_some(lines),
        is_pasted ? "They seem to be pasted twice, and count once. If they are crates of one "
                    "weight, number them in a column of their own."
                  : "They are added up, as crates of one weight. Delete any that are a mistake."));
  }
  return pasted;
}

}  // namespace

Pickings read_pickings(const fs::path& path, const std::set<std::string>& surveyed,
                       Progress& progress) {
  const std::string date_column = "date|harvest_date";
  const std::string kg_column = "kg|harvest_kg|harvested_kg|weight_kg|yield_kg";
  const Sheet sheet(path, {"plot", date_column, kg_column}, "harvest");
  const auto plots = sheet.names("plot");
  const auto houses = sheet.texts(kHouseColumn);
  const auto times = sheet.times(date_column);
  const auto weights = sheet.optional_numbers(kg_column);
  const std::vector<bool> pasted = name_identical_lines(sheet, path, weights, progress);

  const NameMatcher matcher(surveyed, "plot");
  std::set<std::string> respelt;
  Pickings pickings;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (weights[i].value_or(0) < 0) {
      throw Error("{}: is negative; give the kilograms picked", sheet.place(i, kg_column));
    }
    if (pasted[i]) continue;
    const auto of_house = houses[i].empty()
                              ? std::nullopt
                              : matcher.match(fmt::format("{} ({})", plots[i], houses[i]));
    const std::string plot = of_house.value_or(matcher.match(plots[i]).value_or(plots[i]));
    if (!of_house && plot != plots[i]) respelt.insert(fmt::format("{} as {}", plots[i], plot));
    pickings[plot].push_back({times[i], weights[i], sheet.place(i)});
  }
  if (std::ranges::none_of(pickings, [&](auto& plot) { return surveyed.contains(plot.first); })) {
    throw Error("{}: has the plots {}, but the surveys have {}; name them alike in both",
                path.string(), list_some({plots.begin(), plots.end()}), list_some(surveyed));
  }
  if (!respelt.empty())
    progress.note(fmt::format("{}: taking plot {}", path.string(), list_some(respelt)));
  return pickings;
}

}  // namespace lyco

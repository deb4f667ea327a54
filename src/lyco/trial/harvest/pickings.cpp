#include "lyco/trial/harvest/pickings.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/io/table/sheet.h"
#include "lyco/trial/names.h"

namespace lyco {

Pickings read_pickings(const fs::path& path, const std::set<std::string>& surveyed,
                       Progress& progress) {
  const std::string date_column = "date|harvest_date";
  const std::string kg_column = "kg|harvest_kg|harvested_kg|weight_kg|yield_kg";
  const Sheet sheet(path, {"plot", date_column, kg_column});
  const auto plots = sheet.names("plot");
  const auto times = sheet.times(date_column);
  const auto weights = sheet.optional_numbers(kg_column);

  const NameMatcher matcher(surveyed, "plot");
  std::set<std::string> respelt;
  Pickings pickings;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (weights[i].value_or(0) < 0) {
      throw Error("{}: is negative; give the kilograms picked", sheet.place(i, kg_column));
    }
    const std::string plot = matcher.match(plots[i]).value_or(plots[i]);
    if (plot != plots[i]) respelt.insert(fmt::format("{} as {}", plots[i], plot));
    pickings[plot].push_back({times[i], weights[i], sheet.place(i)});
  }
  if (std::ranges::none_of(pickings, [&](auto& plot) { return surveyed.contains(plot.first); })) {
    throw Error("{}: has the plots {}, but the surveys have {}; name them alike in both",
                path.string(), list_some({plots.begin(), plots.end()}), list_some(surveyed));
  }
  if (!respelt.empty()) {
    progress.warn(fmt::format("{}: taking plot {}", path.string(), list_some(respelt)));
  }
  for (auto& [plot, of_plot] : pickings) {
    std::ranges::stable_sort(
        of_plot, {}, [](const Picking& one) { return std::pair(one.time.date, one.time.day_s); });
  }
  return pickings;
}

}  // namespace lyco

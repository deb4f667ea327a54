#include "lyco/plots/survey_page.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "lyco/core/text.h"
#include "lyco/plots/tables.h"
#include "lyco/report/page.h"

// The data that pages/survey.js unpacks. Fruit and their marks are flat lists of whole numbers, so
// that the page of a whole night stays small.

namespace lyco {
namespace {

constexpr std::size_t kMostFailuresShown = 200;

/// Numbers things in the order in which they first come.
template <typename T>
struct Numbering {
  std::vector<T> items;
  std::map<T, int> numbers;

  int operator()(const T& item) {
    const auto [place, is_new] = numbers.try_emplace(item, items.size());
    if (is_new) items.push_back(item);
    return place->second;
  }
};

Json figure(std::optional<double> value, int decimals) {
  return value ? Json(round_to(*value, decimals)) : Json();
}

Json figures_of(double coverage, const PlotFigures& figures) {
  return {{"coverage", coverage},
          {"count", figures.count},
          {"ripe", figures.ripe},
          {"unripe", figures.unripe},
          {"kg", figure(figures.weight_kg, 3)},
          {"ripeKg", figure(figures.ripe_weight_kg, 3)},
          {"diameter", figure(figures.median_diameter_mm, 1)}};
}

/// Why the plot should be surveyed again; empty if it need not be.
std::string doubt_about(const PlotSum& sum, double min_coverage) {
  const PlotCoverage& coverage = sum.coverage;
  if (coverage.whole == 0) return "No count: it was never in view.";
  if (coverage.worst >= min_coverage) {
    return sum.whole.count ? "" : "No count: one of its rows was not surveyed.";
  }
  return fmt::format("{}: {} saw {:.0f}% of it.", sum.whole.count ? "May be low" : "No count",
                     coverage.worst_camera, std::floor(100 * coverage.worst + 1e-6));
}

Json plots_of(const PlotSums& sums, const Pictures& pictures, double min_coverage) {
  Json plots = Json::array();
  for (const PlotSum& sum : sums.plots) {
    Json plot = figures_of(sum.coverage.whole, sum.whole);
    plot.update({{"name", sum.plot.name},
                 {"row", rows_of(sum.plot)},
                 {"carried", sum.plot.carried},
                 {"doubt", doubt_about(sum, min_coverage)},
                 {"pictures", pictures.of_plot[plots.size()]},
                 {"faces", Json::array()}});
    for (const auto& [row, start_mm, end_mm] : sum.plot.parts) {
      plot["parts"].push_back({row, std::llround(start_mm), std::llround(end_mm)});
    }
    for (const auto& [side, figures] : sum.by_side) {
      if (side.empty()) continue;
      plot["faces"].push_back({side, figures_of(sum.coverage.by_side.at(side), figures)});
    }
    plots.push_back(std::move(plot));
  }
  return plots;
}

void add_fruit(const CountedRows& counted, const PlotSums& sums, Json& data) {
  Numbering<std::pair<std::string, std::string>> faces;
  Numbering<std::pair<std::optional<bool>, std::string>> kinds;
  for (const FrameInView& frame : counted.frames) faces({frame.row, frame.side});
  Json& list = data["fruit"] = Json::array();
  for (std::size_t i = 0; i < counted.fruit.size(); ++i) {
    const CountedFruit& fruit = counted.fruit[i];
    std::string words = counted.classes.at(fruit.class_index).name;
    if (!fruit.stage.empty()) words += ", stage " + fruit.stage;
    if (!fruit.quality.empty() && fruit.quality != "ok") words += ", flagged " + fruit.quality;
    list.push_back(faces({fruit.row, fruit.side}));
    list.push_back(sums.plot_of[i].value_or(-1));
    list.push_back(std::llround(fruit.x_mm));
    list.push_back(std::llround(fruit.z_mm.value_or(0)));
    list.push_back(std::llround(fruit.diameter_mm.value_or(0)));
    list.push_back(kinds({fruit.ripe, words}));
  }
  data.update({{"faces", faces.items}, {"kinds", kinds.items}});
}

Json pictures_of(const CountedRows& counted, const Pictures& pictures, const fs::path& folder) {
  Json list = Json::array();
  for (const Pictures::Picture& picture : pictures.all) {
    const FrameInView& frame = counted.frames[picture.frame];
    std::vector<int> marks;
    for (const auto& [fruit, box] : picture.marks) {
      marks.insert(marks.end(), {fruit, box.x + box.width / 2, box.y + box.height / 2,
                                 std::max(box.width, box.height) / 2});
    }
    std::error_code ignored;
    const fs::path original = frame.file.empty() ? "" : fs::relative(frame.file, folder, ignored);
    list.push_back({frame.name, frame.size.width, frame.size.height, original.generic_string(),
                    picture.copied ? copy_name(picture.frame) : "", marks});
  }
  return list;
}

std::string title_of(const PlotSums& sums) {
  std::set<Date> dates;
  for (const PlotSum& sum : sums.plots) {
    if (sum.date) dates.insert(*sum.date);
  }
  if (dates.empty()) return "Survey";
  return "Survey of " + format_date(*dates.begin()) +
         (dates.size() > 1 ? " to " + format_date(*dates.rbegin()) : "");
}

}  // namespace

std::string render_survey_page(const CountedRows& counted, const PlotSums& sums,
                               const Pictures& pictures, const PlotOptions& options,
                               const RunNotes& notes, const fs::path& folder) {
  const PlotFigures total = total_of(sums);
  const auto with_count =
      std::ranges::count_if(sums.plots, [](auto& sum) { return sum.whole.count.has_value(); });
  Page page{.title = title_of(sums),
            .subtitle = notes.subtitle + " Counts are of fruit seen, each once.",
            .headlines = {{std::to_string(with_count),
                           fmt::format("of {} counted", lyco::counted(sums.plots.size(), "plot"))},
                          {format_figure(total.count, 0), "fruit in them"},
                          {format_figure(total.ripe, 0), "ripe"}},
            .warnings = notes.warnings};
  if (total.weight_kg) {
    page.headlines.push_back({format_figure(total.weight_kg, 1), "kg in all"});
    page.headlines.push_back({format_figure(total.ripe_weight_kg, 1), "kg ripe"});
  }
  if (options.weight_factor != 1) {
    page.subtitle += fmt::format(" Weights are multiplied by {}.", options.weight_factor);
  }

  Json data{{"toScale", counted.to_scale},
            {"columns", sums.carried_columns},
            {"plots", plots_of(sums, pictures, options.min_coverage)},
            {"pictures", pictures_of(counted, pictures, folder)}};
  add_fruit(counted, sums, data);
  Json failures = Json::array();
  for (const auto& [name, cause] : notes.failures) {
    if (failures.size() < kMostFailuresShown)
      failures.push_back({{"name", name}, {"cause", cause}});
  }
  return render_page("survey.html", page,
                     {{"data", to_text(std::exchange(data, {}))},
                      {"failures", failures},
                      {"failed", notes.failures.size()}});
}

}  // namespace lyco

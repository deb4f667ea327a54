#include "lyco/report/survey_page.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "lyco/core/text.h"
#include "lyco/report/page.h"
#include "lyco/report/survey_tables.h"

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

/// The lines of plots.csv, each with what else the page shows of its plot.
Json plots_of(const SurveyResult& result, const Pictures& pictures, const SurveyOptions& options) {
  Json plots = lines_json(plot_table(result.counted, result.sums, options));
  const Json faces = lines_json(face_table(result.counted, result.sums));
  auto face = faces.begin();
  for (std::size_t i = 0; const PlotSum& sum : result.sums.plots) {
    Json& plot = plots[i];
    const auto first_face = std::exchange(face, face + std::ssize(sum.by_side));
    plot.update({{"carried", sum.plot.carried},
                 {"pictures", pictures.of_plot[i++]},
                 {"faces", Json::array_t(first_face, face)},
                 {"parts", Json::array()}});
    for (const auto& [row, start_mm, end_mm] : sum.plot.parts)
      plot["parts"].push_back({row, std::llround(start_mm), std::llround(end_mm)});
  }
  return plots;
}

void add_fruit(const CountedRows& counted, const PlotSums& sums, Json& data) {
  Numbering<std::pair<std::string, std::string>> faces;
  Numbering<std::pair<std::optional<bool>, std::string>> kinds;
  for (const SurveyedFrame& frame : counted.frames) faces({frame.row, frame.side});
  Json& list = data["fruit"] = Json::array();
  for (std::size_t i = 0; i < counted.fruit.size(); ++i) {
    const CountedFruit& fruit = counted.fruit[i];
    std::string words = counted.classes.at(fruit.class_index).name;
    if (fruit.hue_deg) words += fmt::format(", stage {}", usda_stage(fruit.hue_deg));
    if (!fruit.quality.empty() && fruit.quality != "ok") words += ", flagged " + fruit.quality;
    list.push_back(faces({fruit.row, fruit.side}));
    list.push_back(sums.plot_of[i].value_or(-1));
    list.push_back(std::llround(fruit.x_mm));
    list.push_back(std::llround(fruit.z_mm.value_or(0)));
    list.push_back(std::llround(sums.diameter_mm[i].value_or(0)));
    list.push_back(kinds({fruit.ripe, words}));
  }
  data.update({{"faces", faces.items}, {"kinds", kinds.items}});
}

Json pictures_of(const CountedRows& counted, const Pictures& pictures, const fs::path& folder) {
  Json list = Json::array();
  for (const Pictures::Picture& picture : pictures.all) {
    const SurveyedFrame& frame = counted.frames[picture.frame];
    std::vector<int> marks;
    for (const auto& [fruit, box] : picture.marks) {
      marks.insert(marks.end(), {fruit, box.x + box.width / 2, box.y + box.height / 2,
                                 std::max(box.width, box.height) / 2});
    }
    std::error_code ignored;
    const fs::path original = frame.number ? "" : fs::relative(frame.path, folder, ignored);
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

std::string render_survey_page(const SurveyResult& result, const Pictures& pictures,
                               const SurveyOptions& options, const std::string& source,
                               const fs::path& folder) {
  const CountedRows& counted = result.counted;
  const PlotSums& sums = result.sums;
  const PlotFigures total = total_of(sums);
  const auto with_count =
      std::ranges::count_if(sums.plots, [](auto& sum) { return sum.whole.count.has_value(); });
  Page page{.title = title_of(sums),
            .subtitle = fmt::format("{}. {}", source,
                                    result.both_faces_unmerged
                                        ? kBothFacesAdded
                                        : "Each fruit that was seen is counted once."),
            .headlines = {{std::to_string(with_count),
                           fmt::format("of {} counted", lyco::counted(sums.plots.size(), "plot"))},
                          {format_figure(total.count, 0), "fruit in them"},
                          {format_figure(total.ripe, 0), "ripe"}},
            .warnings = result.warnings};
  if (total.weight_kg) {
    page.headlines.push_back({format_figure(total.weight_kg, 1), "kg in all"});
    page.headlines.push_back({format_figure(total.ripe_weight_kg, 1), "kg ripe"});
  }
  if (options.weight_factor != 1) {
    page.subtitle += fmt::format(" Weights are multiplied by {}.", options.weight_factor);
  }

  Json data{{"toScale", counted.to_scale},
            {"onRails", counted.to_scale && counted.markers.empty()},
            {"columns", sums.carried_columns},
            {"plots", plots_of(result, pictures, options)},
            {"pictures", pictures_of(counted, pictures, folder)}};
  add_fruit(counted, sums, data);
  auto failures = result.totals.failures;
  failures.resize(std::min(failures.size(), kMostFailuresShown));
  return render_page("survey.html", page,
                     {{"data", to_text(std::exchange(data, {}))},
                      {"failures", failures},
                      {"failed", result.totals.failed()}});
}

}  // namespace lyco

#include "lyco/review/stored_survey.h"

#include <algorithm>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/io/json_reader.h"
#include "lyco/report/survey_tables.h"
#include "lyco/run/detection_files.h"
#include "lyco/run/survey_record.h"

namespace lyco::review {
namespace {

using Line = StoredTable::Line;

/// Empty for NA.
std::string known_text(const Line& line, StoredTable::Place column) {
  return std::string(line.text(column) == "NA" ? "" : line.text(column));
}

std::map<std::string, int, std::less<>> plot_places(const Results& results) {
  std::map<std::string, int, std::less<>> places;
  for (int i = 0; const Group& plot : results.plots) places.emplace(plot.name, i++);
  return places;
}

void read_plots(const StoredTable& plots, Results& results) {
  constexpr std::string_view kClassPrefix = "count_";
  std::vector<std::string> classes;
  for (const std::string& column : plots.header()) {
    if (column.starts_with(kClassPrefix)) classes.push_back(column.substr(kClassPrefix.size()));
  }
  results.set_classes(classes);
  const auto name = plots.require("plot");
  const auto count = plots.require("count");
  plots.for_each([&](const Line& line) {
    results.plots.push_back({std::string(line.text(name)), line.number(count).has_value()});
  });
  results.plot_pictures.resize(results.plots.size());
}

void read_fruit(const StoredTable& table, Results& results) {
  const auto places = plot_places(results);
  const auto id = table.require("fruit");
  const auto class_name = table.require("class");
  const auto ripe = table.require("ripe");
  const auto plot = table.require("plot");
  const auto views = table.require("views");
  const auto confidence = table.find("confidence");
  table.for_each([&](const Line& line) {
    Fruit& fruit = results.add_fruit(line.integer(id), line.text(class_name), line.flag(ripe));
    // Release 0.1.0 gives no confidence. Few views are the main cause for doubt.
    fruit.confidence = line.number(confidence).value_or(1 - 0.5 / std::max(line.integer(views), 1));
    const auto place = places.find(line.text(plot));
    if (place == places.end()) return;
    fruit.plot = place->second;
    results.plots[place->second].add(fruit);
  });
  for (Group& group : results.plots)
    std::ranges::stable_sort(group.fruit, {},
                             [&](int i) { return results.fruit.at(i).confidence; });
}

void read_sightings(const StoredTable& table, Results& results) {
  const auto id = table.require("fruit");
  const auto image = table.require("image");
  const BoxColumns box(table);
  table.for_each([&](const Line& line) {
    const int picture = results.picture_named(line.text(image));
    if (line.text(id) == "NA") {
      results.left_out[picture].push_back(box(line));
      return;
    }
    const auto fruit = results.fruit.find(line.integer(id));
    if (fruit == results.fruit.end()) throw Error("fruit.csv has no fruit {}", line.text(id));
    fruit->second.views.push_back({picture, box(line)});
    results.pictures[picture].fruit.push_back(fruit->first);
  });
}

/// A plot without fruit can be opened only by these.
void read_plot_pictures(const fs::path& record, Results& results) {
  const JsonDocument document(read_text(record));
  std::vector<JsonValue> frames;
  for (const JsonValue frame : list_field(document.root(), "frames")) frames.push_back(frame);
  for (std::size_t i = 0; const JsonValue plot : list_field(document.root(), "plots")) {
    const std::optional<double> frame = optional_number(plot, "frame");
    if (frame) {
      const JsonValue name = frames.at(cv::saturate_cast<int>(*frame)).at(0);
      results.plot_pictures.at(i) = results.picture_named(as_text(name, "frame"));
    }
    ++i;
  }
}

std::optional<Time> time_in(const Line& line, StoredTable::Place column) {
  const std::string text = known_text(line, column);
  return text.empty() ? std::nullopt : std::optional(parse_time(text));
}

/// Says only whether it has a count.
PlotFigures figures_in(const Line& line, const StoredTable& table, const Results& results) {
  return {.count = line.number(table.find("count")) ? std::optional(0) : std::nullopt,
          .by_class = std::vector<std::optional<int>>(results.classes.size())};
}

void rebuild_plots(const SurveyTables& tables, const Results& results, PlotSums& sums) {
  const StoredTable& plots = tables.plots;
  std::ranges::copy_if(plots.header(), std::back_inserter(sums.carried_columns),
                       std::not_fn(is_own_column));
  plots.for_each([&](const Line& line) {
    PlotSum& sum = sums.plots.emplace_back();
    sum.plot = {.name = std::string(line.text(plots.find("plot"))),
                .parts = {{known_text(line, plots.find("row"))}}};
    for (const std::string& column : sums.carried_columns)
      sum.plot.carried.emplace_back(line.text(plots.find(column)));
    const std::optional<double> coverage = line.number(plots.find("coverage"));
    sum.coverage = {.whole = coverage.value_or(1),
                    .has_extent = coverage.has_value(),
                    .height = line.number(plots.find("height_coverage"))};
    sum.problem = known_text(line, plots.find("problem"));
    sum.whole = figures_in(line, plots, results);
    sum.time = time_in(line, plots.find("time"));
    if (const std::optional<Time> date = time_in(line, plots.find("date"))) sum.date = date->date;
    if (tables.faces || line.number(plots.find("faces")) == 0) return;
    sum.by_side[""] = sum.whole;
    sum.coverage.by_side[""] = sum.coverage.whole;
  });
  if (!tables.faces) return;
  const StoredTable& faces = *tables.faces;
  const auto places = plot_places(results);
  faces.for_each([&](const Line& line) {
    PlotSum& sum = sums.plots[places.at(std::string(line.text(faces.require("plot"))))];
    const std::string side = known_text(line, faces.require("side"));
    sum.by_side[side] = figures_in(line, faces, results);
    sum.coverage.by_side[side] = line.number(faces.find("coverage")).value_or(1);
  });
}

void rebuild_fruit(const StoredTable& table, const Results& results, StoredSurvey& survey) {
  const auto at = [&](const char* column) { return table.find(column); };
  SurveyResult& result = survey.result;
  table.for_each([&](const Line& line) {
    const Fruit& fruit = results.fruit.at(survey.ids.emplace_back(line.integer(at("fruit"))));
    const FruitView best = fruit.views.empty() ? FruitView() : fruit.views.front();
    // Without a record, a video's fruit are drawn in the order of their frames.
    result.counted.fruit.push_back({.row = known_text(line, at("row")),
                                    .side = known_text(line, at("side")),
                                    .x_mm = line.number(at("x_mm")).value_or(10.0 * best.frame),
                                    .z_mm = line.number(at("z_mm")).value_or(-best.box.y),
                                    .diameter_mm = line.number(at("diameter_mm")),
                                    .class_index = fruit.class_index,
                                    .ripe = fruit.ripe,
                                    .quality = known_text(line, at("quality")),
                                    .views = fruit.views,
                                    .hue_deg = line.number(at("hue_deg"))});
    if (!line.number(at("x_mm"))) result.counted.to_scale = false;
    result.sums.plot_of.push_back(fruit.plot);
    result.sums.diameter_mm.push_back(result.counted.fruit.back().diameter_mm);
    result.sums.weight_g.push_back(line.number(at("weight_g")));
  });
}

/// Release 0.1.0 kept no record. Its plots are then drawn as far as their fruit reach.
void guess_record(const Results& results, PictureStore& store, SurveyResult& result) {
  CountedRows& counted = result.counted;
  const CountedFruit first = counted.fruit.empty() ? CountedFruit() : counted.fruit.front();
  cv::Size size(1280, 720);
  try {
    if (!first.views.empty()) size = store.read(first.views.front().frame).size();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the report then links to no picture.
  }
  for (const Group& picture : results.pictures)
    counted.frames.push_back(
        {.name = picture.name, .size = size, .row = first.row, .side = first.side});
  std::map<std::pair<int, std::string>, std::pair<double, double>> reaches;
  for (std::size_t i = 0; const CountedFruit& fruit : counted.fruit) {
    const std::optional<int> plot = result.sums.plot_of[i++];
    if (!plot) continue;
    auto& [low, high] =
        reaches.try_emplace({*plot, fruit.row}, fruit.x_mm, fruit.x_mm + 1).first->second;
    low = std::min(low, fruit.x_mm);
    high = std::max(high, fruit.x_mm);
    result.sums.plots[*plot].plot.parts.clear();
  }
  for (const auto& [place, reach] : reaches)
    result.sums.plots[place.first].plot.parts.push_back({place.second, reach.first, reach.second});
}

}  // namespace

SurveyTables::SurveyTables(const Results& results)
    : plots(results.original(kPlotsName)),
      fruit(results.original("fruit.csv")),
      sightings(results.original("sightings.csv")) {
  if (fs::exists(results.original("faces.csv"))) faces.emplace(results.original("faces.csv"));
}

void read_survey(const SurveyTables& tables, Results& results) {
  const fs::path input = results.located(results.run.at("inputs").at(0));
  results.picture_folders.push_back(fs::is_directory(input) ? input : input.parent_path());
  results.read_pictures(StoredTable(results.original(kImagesTableName)));
  read_plots(tables.plots, results);
  read_fruit(tables.fruit, results);
  read_sightings(tables.sightings, results);
  const fs::path record = results.original(kSurveyRecordName);
  if (fs::exists(record)) within(record.string(), [&] { read_plot_pictures(record, results); });
}

StoredSurvey rebuild_survey(const SurveyTables& tables, const Results& results,
                            PictureStore& store) {
  StoredSurvey survey{{.counted = {results.classes}}};
  SurveyResult& result = survey.result;
  rebuild_plots(tables, results, result.sums);
  rebuild_fruit(tables.fruit, results, survey);
  if (const fs::path record = results.original(kSurveyRecordName); fs::exists(record)) {
    restore_survey(Json::parse(read_file(record)), result);
  } else {
    guess_record(results, store, result);
  }
  // The survey's frames lack the pictures that were taken in no row.
  std::vector<SurveyedFrame>& frames = result.counted.frames;
  survey.frame_of.resize(results.pictures.size());
  for (int i = static_cast<int>(frames.size()) - 1; i >= 0; --i) {
    if (frames[i].name.empty()) continue;
    survey.frame_of[results.picture_named(frames[i].name)] = i;
  }
  for (CountedFruit& fruit : result.counted.fruit) {
    for (FruitView& view : fruit.views) view.frame = survey.frame_of[view.frame];
  }
  add_up_again(result.counted, result.sums);
  return survey;
}

}  // namespace lyco::review

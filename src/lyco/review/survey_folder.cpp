#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/io/settings_json.h"
#include "lyco/io/table/csv.h"
#include "lyco/report/survey_page.h"
#include "lyco/report/survey_tables.h"
#include "lyco/review/run_folder.h"
#include "lyco/review/stored_survey.h"
#include "lyco/run/stored_frames.h"
#include "lyco/run/survey_files.h"

namespace lyco::review {
namespace {

const std::vector<std::string> kModelFigures{"model_count",          "model_ripe",
                                             "model_unripe",         "model_weight_kg",
                                             "model_ripe_weight_kg", "reviewed"};

/// One picture gives no place in the row. So an added fruit takes the face of its picture, and is
/// drawn by the fruit that is nearest to it there.
CountedFruit added_fruit(const Fruit& fruit, const StoredSurvey& model,
                         const std::unordered_map<int, int>& places,
                         const Corrections& corrections) {
  const auto& [picture, box] = fruit.views.front();
  const CountedRows& counted = model.result.counted;
  const PlotSum& sum = model.result.sums.plots[fruit.plot.value_or(0)];
  const PlotPart part = sum.plot.parts.empty() ? PlotPart() : sum.plot.parts.front();
  CountedFruit one{.row = part.row,
                   .side = counted.frames.at(model.frame_of[picture]).side,
                   .x_mm = (part.start_mm + part.end_mm) / 2,
                   .red_fraction = fruit.red_fraction};
  double nearest = HUGE_VAL;
  for (const auto& [id, other_box] : corrections.shown_in(picture)) {
    const double distance = cv::norm(Box::of(box).centre() - Box::of(other_box).centre());
    if (!places.contains(id) || distance >= nearest) continue;
    nearest = distance;
    const CountedFruit& other = counted.fruit[places.at(id)];
    std::tie(one.row, one.side, one.x_mm, one.z_mm) =
        std::tie(other.row, other.side, other.x_mm, other.z_mm);
  }
  if (!sum.by_side.contains(one.side) && !sum.by_side.empty())
    one.side = sum.by_side.begin()->first;
  return one;
}

/// An added fruit has no size, and is weighed as the survey weighs any such fruit.
void weigh_added(const Corrections& corrections, double factor, StoredSurvey& survey) {
  const CountedRows& counted = survey.result.counted;
  PlotSums& sums = survey.result.sums;
  for (const auto& [plot, count] : corrections.changed_counts()) {
    std::vector<int> numbers = sums.plots[plot].fruit;
    std::erase_if(numbers, [&](int i) { return !corrections.fruit(survey.ids[i]).is_fruit; });
    std::vector<const CountedFruit*> fruit;
    std::vector<std::optional<double>> diameters;
    for (const int i : numbers) {
      fruit.push_back(&counted.fruit[i]);
      diameters.push_back(sums.diameter_mm[i]);
    }
    for (std::size_t k = 0; const std::optional<double> weight : weights_g(fruit, diameters)) {
      const int i = numbers[k++];
      if (weight && !sums.weight_g[i]) sums.weight_g[i] = round_to(factor * *weight, 2);
    }
  }
}

/// The model's fruit that still count, in their order, and then the added ones.
StoredSurvey corrected_survey(const StoredSurvey& model, const Corrections& corrections,
                              double weight_factor) {
  std::unordered_map<int, int> places;
  for (int i = 0; const int id : model.ids) places[id] = i++;
  StoredSurvey survey = model;
  for (const auto& [id, fruit] : corrections.changed()) {
    if (fruit.added) survey.ids.push_back(id);
  }
  std::erase_if(survey.ids, [&](int id) { return !corrections.fruit(id).counts(); });

  PlotSums& sums = survey.result.sums;
  survey.result.counted.fruit.clear();
  sums.plot_of.clear();
  sums.diameter_mm.clear();
  sums.weight_g.clear();
  for (const int id : survey.ids) {
    const Fruit& fruit = corrections.fruit(id);
    CountedFruit& one = survey.result.counted.fruit.emplace_back(
        fruit.added ? added_fruit(fruit, model, places, corrections)
                    : model.result.counted.fruit[places.at(id)]);
    one.class_index = fruit.class_index;
    one.ripe = fruit.ripe;
    one.views = corrections.views_of(id);
    for (FruitView& view : one.views) view.frame = model.frame_of[view.frame];
    sums.plot_of.push_back(fruit.plot);
    sums.diameter_mm.push_back(one.diameter_mm);
    sums.weight_g.push_back(fruit.added ? std::nullopt : model.result.sums.weight_g[places.at(id)]);
  }
  add_up_again(survey.result.counted, sums);
  weigh_added(corrections, weight_factor, survey);
  add_up_again(survey.result.counted, sums);
  return survey;
}

class SurveyFolder : public RunFolder {
 public:
  explicit SurveyFolder(Results read)
      : RunFolder(std::move(read)),
        tables_(results),
        options_(settings_from<SurveyOptions>(results.run.at("settings"))) {
    read_survey(tables_, results);
  }

  void save(const Corrections& corrections, PictureStore& store) override {
    if (!model_) model_ = rebuild_survey(tables_, results, store);
    const SurveyResult& before = model_->result;
    StoredSurvey survey = corrected_survey(*model_, corrections, options_.weight_factor);
    const SurveyResult& after = survey.result;

    std::vector<Grid> grids{
        figure_grid(tables_.plots, plot_table(before.counted, before.sums, options_),
                    plot_table(after.counted, after.sums, options_), corrections)};
    if (tables_.faces) {
      grids.push_back(figure_grid(*tables_.faces, face_table(before.counted, before.sums),
                                  face_table(after.counted, after.sums), corrections));
    }
    grids.push_back(fruit_grid(survey, corrections));
    std::vector<Table> sheets(grids.size());
    std::ranges::transform(grids, sheets.begin(), &Grid::table);
    write_sheets(std::move(sheets), results.folder);
    write_sightings(survey, corrections);
    write_report(survey.result, corrections, store);
  }

 private:
  /// The stored table, with those cells replaced that the corrections change.
  Grid figure_grid(const StoredTable& stored, const Table& before, const Table& after,
                   const Corrections& corrections) const {
    std::set<std::string, std::less<>> checked;
    for (const int plot : corrections.checked_units()) checked.insert(results.plots[plot].name);
    Grid grid = stored.grid(kModelFigures);
    stored.for_each([&](const StoredTable::Line& line) {
      const std::size_t i = grid.lines.size();
      if (i >= after.size) throw Error("is one line too many");
      stored.append(line, grid);
      keep_model_cells(grid);
      grid.set("reviewed", to_cell(checked.contains(line.text(stored.find("plot")))));
      for (std::size_t k = 0; k < after.columns.size(); ++k) {
        const Cell cell = after.columns[k].written(i);
        if (cell != before.columns[k].written(i)) grid.set(after.columns[k].name, cell);
      }
    });
    return grid;
  }

  Grid fruit_grid(const StoredSurvey& survey, const Corrections& corrections) const {
    const Table now = fruit_table(survey.result.counted, survey.result.sums);
    Grid grid = tables_.fruit.grid({"model_fruit", "model_class", "model_ripe", "review"});
    const auto bring_up_to_date = [&](std::initializer_list<const char*> columns) {
      const std::size_t i = grid.lines.size() - 1;
      for (const char* column : columns) grid.set(column, now.find(column)->written(i));
      grid.set("review", review_cell(corrections, survey.ids[i]));
    };
    const auto id = tables_.fruit.require("fruit");
    tables_.fruit.for_each([&](const StoredTable::Line& line) {
      if (!corrections.fruit(line.integer(id)).counts()) return;
      tables_.fruit.append(line, grid);
      keep_model_cells(grid);
      bring_up_to_date({"fruit", "class", "ripe", "views", "weight_g"});
    });
    while (grid.lines.size() < now.size) {
      grid.lines.emplace_back(grid.header.size());
      bring_up_to_date({"fruit", "class", "ripe", "views", "weight_g", "row", "plot", "side",
                        "red_fraction", "ripe_by_colour", "image"});
    }
    return grid;
  }

  void write_sightings(const StoredSurvey& survey, const Corrections& corrections) const {
    std::unordered_map<int, int> numbers;
    for (int number = 1; const int id : survey.ids) numbers[id] = number++;
    const StoredTable& stored = tables_.sightings;
    Grid grid = stored.grid({"model_fruit"});
    CsvWriter file(results.folder / "sightings.csv", grid.table());
    const auto name_fruit = [&](int id) {
      const Fruit& whole = corrections.whole(id);
      grid.set("fruit", whole.removed ? Cell() : to_cell(numbers.at(whole.id)));
      grid.set("status", whole.removed ? "removed" : "counted");
    };
    const auto id = stored.require("fruit");
    stored.for_each([&](const StoredTable::Line& line) {
      stored.append(line, grid);
      keep_model_cells(grid);
      if (line.text(id) != "NA") name_fruit(line.integer(id));
      grid.drain_into(file);
    });
    for (const auto& [added, fruit] : corrections.changed()) {
      if (!fruit.added || corrections.whole(added).removed) continue;
      const auto& [picture, box] = fruit.views.front();
      grid.lines.emplace_back(grid.header.size());
      name_fruit(added);
      grid.set("image", results.pictures[picture].name);
      for (const auto& [column, pixels] :
           {std::pair("x", box.x), {"y", box.y}, {"width", box.width}, {"height", box.height}})
        grid.set(column, to_cell(pixels));
    }
    file.add(grid.table());
    file.commit();
  }

  void write_report(SurveyResult& result, const Corrections& corrections,
                    const PictureStore& store) const {
    Pictures pictures = choose_pictures(result.counted, result.sums);
    for (Pictures::Picture& picture : pictures.all) {
      picture.copied = fs::exists(results.folder / copy_name(picture.frame));
      SurveyedFrame& frame = result.counted.frames[picture.frame];
      frame.number = source_named(frame.name).frame;
      if (const auto source = store.find(results.picture_named(frame.name)))
        frame.path = source->file;
    }
    const std::string source = fmt::format(
        "{}. {}. {}", results.run.at("inputs").at(0).get<std::string>(),
        detector_info_in(results.run, results.classes).description(), corrections.summary());
    write_file(results.folder / kReportName,
               render_survey_page(result, pictures, options_, source, results.folder));
  }

  SurveyTables tables_;
  SurveyOptions options_;
  std::optional<StoredSurvey> model_;  ///< Only a save needs it.
};

}  // namespace

std::unique_ptr<RunFolder> open_survey_folder(Results results) {
  return std::make_unique<SurveyFolder>(std::move(results));
}

}  // namespace lyco::review

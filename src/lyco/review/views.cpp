#include "lyco/review/views.h"

#include <algorithm>
#include <ranges>

#include "lyco/core/table.h"
#include "lyco/core/trace.h"
#include "lyco/report/colours.h"
#include "lyco/review/bias.h"

namespace lyco::review {
namespace {

Json box_view(const cv::Rect& box) { return {box.x, box.y, box.width, box.height}; }

/// Into `grades_of`; nothing where its ripeness is unknown.
std::optional<int> grade_of(const Fruit& fruit, const Results& results) {
  if (results.grades_by_class) return fruit.class_index;
  return fruit.ripe ? std::optional(static_cast<int>(*fruit.ripe)) : std::nullopt;
}

Json card_of(const Corrections& corrections, int id) {
  const Fruit& fruit = corrections.fruit(id);
  Json card{{"id", id},
            {"grade", grade_of(fruit, corrections.results())},
            {"confidence", round_to(fruit.confidence, 2)},
            {"change", corrections.change_of(id)},
            {"into", fruit.into},
            {"plot", fruit.plot}};
  if (!fruit.views.empty())
    card.update(
        {{"picture", fruit.views.front().frame}, {"box", box_view(fruit.views.front().box)}});
  return card;
}

Json bias_view(const std::vector<CheckedCount>& sample, int population) {
  const std::optional<Bias> bias = estimate_bias(sample, population);
  if (!bias) return nullptr;
  return {{"share", bias->share}, {"low", bias->low}, {"high", bias->high}};
}

}  // namespace

std::vector<Grade> grades_of(const Results& results) {
  if (!results.grades_by_class) return {{"unripe"}, {"ripe", std::nullopt, true}};
  std::vector<Grade> grades;
  grades.reserve(results.classes.size());
  for (int i = 0; const auto& [name, ripe] : results.classes) grades.push_back({name, i++, ripe});
  return grades;
}

Json run_view(const Results& results) {
  std::vector<FruitClass> named;
  for (const Grade& grade : grades_of(results)) named.push_back({grade.name, grade.ripe});
  Json units = Json::array();
  for (const Group& unit : results.units()) {
    units.push_back(
        {unit.name, unit.counted, unit.count.all, unit.count.ripe, round_to(unit.doubt, 2)});
  }
  return {{"name", fs::canonical(results.folder).filename()},
          {"isSurvey", results.is_survey},
          {"pictures", results.pictures.size()},
          {"grades", named},
          {"colours", class_colours(named)},
          {"units", std::move(units)}};
}

Json progress_view(const Corrections& corrections) {
  const std::vector<Group>& units = corrections.results().units();
  const std::map<int, Count> changed = corrections.changed_counts();
  Json counts = Json::array();
  for (const auto& [unit, count] : changed) counts.push_back({unit, count.all, count.ripe});

  std::vector<CheckedCount> all;
  std::vector<CheckedCount> ripe;
  for (const int unit : corrections.drawn()) {
    if (!corrections.checked_units().contains(unit)) continue;
    const Count& model = units[unit].count;
    const Count& truth = changed.contains(unit) ? changed.at(unit) : model;
    all.push_back({model.all, truth.all});
    ripe.push_back({model.ripe, truth.ripe});
  }
  const auto population = static_cast<int>(std::ranges::count_if(units, &Group::counted));
  return {{"counts", counts},
          {"checked", corrections.checked_units()},
          {"checkedPictures", corrections.checked_pictures().size()},
          {"drawn", corrections.drawn()},
          {"sample", all.size()},
          {"bias", {{"all", bias_view(all, population)}, {"ripe", bias_view(ripe, population)}}}};
}

Json picture_view(const RunFolder& run, const Corrections& corrections, int picture) {
  Json fruit = Json::array();
  for (const auto& [id, box] : corrections.shown_in(picture)) {
    Json& card = fruit.emplace_back(card_of(corrections, corrections.whole(id).id));
    card.update({{"picture", picture}, {"box", box_view(box)}});
    if (const std::optional<Mask> mask = run.mask_of(corrections.fruit(id)))
      card["outline"] = outline_of(*mask);
  }
  Json left_out = Json::array();
  for (const cv::Rect& box : run.results.left_out[picture]) left_out.push_back(box_view(box));
  return {{"name", run.results.pictures[picture].name},
          {"checked", corrections.checked_pictures().contains(picture)},
          {"fruit", fruit},
          {"leftOut", left_out}};
}

Json plot_view(const Corrections& corrections, int plot, int first, int count) {
  const Results& results = corrections.results();
  const std::vector<int>& ids = results.plots[plot].fruit;
  Json fruit = Json::array();
  for (const int id : corrections.added_to_plot(plot)) fruit.push_back(card_of(corrections, id));
  for (const int id : ids | std::views::drop(first) | std::views::take(count))
    fruit.push_back(card_of(corrections, id));
  return {{"fruit", fruit}, {"size", ids.size()}, {"picture", results.plot_pictures[plot]}};
}

Json fruit_view(const Corrections& corrections, int id) {
  std::vector<FruitView> views = corrections.views_of(id);
  std::ranges::sort(views, {}, &FruitView::frame);
  Json card = card_of(corrections, id);
  card["views"] = Json::array();
  for (const auto& [picture, box] : views)
    card["views"].push_back({{"picture", picture}, {"box", box_view(box)}});
  return card;
}

std::string outline_of(const Mask& mask) {
  std::string path;
  for (const Polygon& polygon : sketch_polygons(mask)) {
    for (char command = 'M'; const cv::Point2d& point : polygon)
      path += fmt::format("{}{:.1f} {:.1f}", std::exchange(command, 'L'), point.x, point.y);
    path += 'Z';
  }
  return path;
}

}  // namespace lyco::review

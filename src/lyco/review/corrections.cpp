#include "lyco/review/corrections.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/text.h"

namespace lyco::review {

int place_among(const std::vector<Group>& groups, int place) {
  if (place < 0 || place >= std::ssize(groups))
    throw Error("the run has no picture or plot number {}", place);
  return place;
}

void Corrections::apply(const Json& edit) {
  const std::string action = edit.at("action");
  if (action == "add") {
    add(edit);
  } else if (action == "remove") {
    change(counting(edit.at("fruit")).id).removed = true;
  } else if (action == "restore") {
    restore(edit.at("fruit"));
  } else if (action == "regrade") {
    const int class_index = results_->class_named(edit.at("class").get<std::string>());
    const bool ripe = edit.at("ripe");
    Fruit& one = change(counting(edit.at("fruit")).id);
    one.class_index = class_index;
    one.is_fruit = results_->kinds[class_index] == 0;
    one.ripe = one.is_fruit ? std::optional(ripe) : std::nullopt;
  } else if (action == "join" && results_->is_survey) {
    join(edit.at("fruit"), edit.at("into"));
  } else if (action == "check") {
    check(edit);
  } else if (action == "draw") {
    drawn_.push_back(place_among(results_->units(), edit.at("unit")));
  } else {
    throw Error("\"{:.40}\" is no edit of this run", action);
  }
}

void Corrections::add(const Json& edit) {
  const int id = edit.at("fruit");
  if (id <= results_->last_id || changed_.contains(id)) throw Error("the number {} is taken", id);
  const int picture = place_among(results_->pictures, edit.at("picture"));
  const auto [x, y, width, height] = edit.at("box").get<std::array<int, 4>>();
  Fruit one{.id = id,
            .class_index = results_->class_named(edit.at("class").get<std::string>()),
            .ripe = edit.at("ripe").get<std::optional<bool>>(),
            .views = {{picture, {x, y, width, height}}},
            .added = true,
            .mask = edit.value("mask", ""),
            .red_fraction = edit.at("red_fraction").get<std::optional<float>>()};
  one.is_fruit = results_->kinds[one.class_index] == 0;
  if (results_->is_survey) one.plot = place_among(results_->plots, edit.at("plot"));
  changed_[id] = std::move(one);
  added_by_picture_[picture].push_back(id);
}

void Corrections::restore(int id) {
  if (fruit(id).counts()) throw Error("That fruit is counted already.");
  Fruit& one = change(id);
  if (one.into != 0) std::erase(change(one.into).joined, id);
  one.into = 0;
  one.removed = false;
}

void Corrections::join(int id, int into) {
  if (counting(id).id == counting(into).id) throw Error("Choose another fruit to join it to.");
  change(id).into = into;
  change(into).joined.push_back(id);
}

void Corrections::check(const Json& edit) {
  const bool of_plot = edit.contains("plot");
  const int place = of_plot ? place_among(results_->plots, edit.at("plot"))
                            : place_among(results_->pictures, edit.at("picture"));
  std::set<int>& checked = of_plot ? checked_plots_ : checked_pictures_;
  if (edit.at("checked").get<bool>()) {
    checked.insert(place);
  } else {
    checked.erase(place);
  }
}

const Fruit& Corrections::fruit(int id) const {
  if (const auto found = changed_.find(id); found != changed_.end()) return found->second;
  const auto found = results_->fruit.find(id);
  if (found == results_->fruit.end()) throw Error("There is no fruit number {}.", id);
  return found->second;
}

const Fruit& Corrections::counting(int id) const {
  const Fruit& one = fruit(id);
  if (!one.counts()) throw Error("That fruit was removed or joined, perhaps in another tab.");
  return one;
}

Fruit& Corrections::change(int id) { return changed_.try_emplace(id, fruit(id)).first->second; }

const Fruit& Corrections::whole(int id) const {
  const Fruit* one = &fruit(id);
  while (one->into != 0) one = &fruit(one->into);
  return *one;
}

std::vector<FruitView> Corrections::views_of(int id) const {
  std::vector<FruitView> views = fruit(id).views;
  for (const int other : fruit(id).joined)
    std::ranges::copy(views_of(other), std::back_inserter(views));
  return views;
}

std::string Corrections::change_of(int id) const {
  const Fruit& one = fruit(id);
  if (one.removed) return "removed";
  if (one.into != 0) return "joined";
  if (one.added) return "added";
  const Fruit& before = results_->fruit.at(id);
  return one.class_index != before.class_index || one.ripe != before.ripe ? "regraded" : "";
}

std::vector<std::pair<int, cv::Rect>> Corrections::shown_in(int picture) const {
  std::vector<int> ids = results_->pictures[picture].fruit;
  if (const auto added = added_by_picture_.find(picture); added != added_by_picture_.end())
    ids.insert(ids.end(), added->second.begin(), added->second.end());
  std::vector<std::pair<int, cv::Rect>> shown;
  shown.reserve(ids.size());
  for (const int id : ids)
    shown.emplace_back(id, std::ranges::find(fruit(id).views, picture, &FruitView::frame)->box);
  return shown;
}

std::vector<int> Corrections::added_to_plot(int plot) const {
  std::vector<int> ids;
  for (const auto& [id, one] : changed_) {
    if (one.added && one.plot == plot) ids.push_back(id);
  }
  return ids;
}

std::map<int, Count> Corrections::changed_counts() const {
  std::map<int, Count> counts;
  for (const auto& [id, one] : changed_) {
    const std::optional<int> unit = results_->unit_of(one);
    if (!unit) continue;
    Count& count = counts.try_emplace(*unit, results_->units()[*unit].count).first->second;
    if (!one.added) count.add(results_->fruit.at(id), -1);
    count.add(one);
  }
  return counts;
}

std::string Corrections::summary() const {
  std::map<std::string, int> changes;
  for (const auto& [id, one] : changed_) {
    if (!one.added || one.counts()) ++changes[change_of(id)];
  }
  int own = 0;
  for (const Group& unit : results_->units()) own += unit.counted ? unit.count.all : 0;
  return fmt::format(
      "The model counted {}. Corrected in lyco review, with {} checked: {} added, {} removed{} and "
      "{} regraded",
      own, counted(checked_units().size(), results_->is_survey ? "plot" : "picture"),
      changes["added"], changes["removed"],
      changes["joined"] > 0 ? fmt::format(", {} joined", changes["joined"]) : "",
      changes["regraded"]);
}

}  // namespace lyco::review

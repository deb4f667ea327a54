#pragma once

#include <map>
#include <set>
#include <vector>

#include "lyco/review/results.h"

namespace lyco::review {

/// What a list of edits makes of the model's results. It holds only what differs, so its cost
/// follows the edits and not the run.
class Corrections {
 public:
  /// `results` must outlive this.
  explicit Corrections(const Results& results) : results_(&results) {}

  /// Takes one line of the edit log, other than an `undo`. One that does not fit the fruit as they
  /// now are is an Error, and changes nothing.
  void apply(const Json& edit);

  const Results& results() const { return *results_; }
  const Fruit& fruit(int id) const;
  /// The fruit itself, or the one that it was joined to in the end.
  const Fruit& whole(int id) const;
  /// Its own, and those of all that were joined to it.
  std::vector<FruitView> views_of(int id) const;
  /// "added", "removed", "joined", "regraded", or empty.
  std::string change_of(int id) const;

  /// The model's fruit and then the added ones, each with its box there. Removed and joined ones
  /// are among them.
  std::vector<std::pair<int, cv::Rect>> shown_in(int picture) const;
  std::vector<int> added_to_plot(int plot) const;

  /// The fruit that were edited or added, by id.
  const std::map<int, Fruit>& changed() const { return changed_; }
  /// The corrected counts of the units that have such fruit.
  std::map<int, Count> changed_counts() const;

  const std::set<int>& checked_pictures() const { return checked_pictures_; }
  const std::set<int>& checked_units() const {
    return results_->is_survey ? checked_plots_ : checked_pictures_;
  }
  /// The units that lyco drew at random, in order.
  const std::vector<int>& drawn() const { return drawn_; }

  /// A sentence for a report.
  std::string summary() const;

 private:
  Fruit& change(int id);
  const Fruit& counting(int id) const;
  void add(const Json& edit);
  void restore(int id);
  void join(int id, int into);
  void check(const Json& edit);

  const Results* results_;
  std::map<int, Fruit> changed_;
  std::map<int, std::vector<int>> added_by_picture_;
  std::set<int> checked_pictures_;
  std::set<int> checked_plots_;
  std::vector<int> drawn_;
};

/// `place`, if it is one of `groups`.
int place_among(const std::vector<Group>& groups, int place);

}  // namespace lyco::review

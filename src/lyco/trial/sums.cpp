#include "lyco/trial/sums.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "lyco/core/statistics.h"
#include "lyco/core/table.h"
#include "lyco/core/text.h"
#include "lyco/measure/ripeness.h"
#include "lyco/trial/names.h"
#include "lyco/trial/plot_index.h"

namespace lyco {
namespace {

/// After a pause this long, the trolley's next frame begins another night.
constexpr double kLongestPauseS = 6 * 3600;

/// The date on which each night began, by the time at which it did.
std::map<double, Date> nights_of(const std::vector<SurveyedFrame>& frames) {
  std::vector<Time> times;
  for (const SurveyedFrame& frame : frames) {
    if (frame.time) times.push_back(*frame.time);
  }
  std::ranges::sort(times, {}, &Time::unix_s);
  std::map<double, Date> nights;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double now = times[i].unix_s();
    if (i == 0 || now - times[i - 1].unix_s() > kLongestPauseS ||
        now - nights.rbegin()->first >= kSecondsPerDay) {
      nights[now] = times[i].date;
    }
  }
  return nights;
}

void find_frames(const std::vector<SurveyedFrame>& frames, const PlotIndex& index,
                 std::vector<PlotSum>& plots) {
  std::vector<double> most_mm(plots.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const SurveyedFrame& frame = frames[i];
    for (const PlotIndex::Part& part : index.parts_in(frame.row, frame.start_mm, frame.end_mm)) {
      PlotSum& sum = plots[part.plot];
      const double shown_mm =
          std::min(part.end_mm, frame.end_mm) - std::max(part.start_mm, frame.start_mm);
      if (shown_mm > most_mm[part.plot]) sum.frame = static_cast<int>(i);
      most_mm[part.plot] = std::max(most_mm[part.plot], shown_mm);
      if (frame.time && (!sum.time || frame.time->unix_s() < sum.time->unix_s())) {
        sum.time = frame.time;
      }
    }
  }
}

void date_plots(const std::vector<SurveyedFrame>& frames, std::optional<Date> given,
                std::vector<PlotSum>& plots) {
  const std::map<double, Date> nights = nights_of(frames);
  for (PlotSum& sum : plots) {
    if (sum.time) {
      sum.date = std::prev(nights.upper_bound(sum.time->unix_s()))->second;
    } else if (!nights.empty()) {
      sum.date = nights.begin()->second;
    }
    if (given && given != sum.date) {
      sum.date = given;
      sum.time.reset();
    }
  }
}

/// Gives the fruit of one plot their diameters and weights.
void weigh(const CountedRows& counted, const std::vector<int>& numbers, double factor,
           PlotSums& sums) {
  std::vector<const CountedFruit*> fruit;
  fruit.reserve(numbers.size());
  for (const int number : numbers) fruit.push_back(&counted.fruit[number]);
  const auto diameters = likeliest_diameters(fruit);
  const auto weights = weights_g(fruit, diameters);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    sums.diameter_mm[numbers[i]] = diameters[i];
    if (const auto weight = weights[i]) sums.weight_g[numbers[i]] = factor * *weight;
  }
}

/// The doubts that bear on a plot, the fatal ones first.
std::vector<const Doubt*> doubts_in(const PlotSum& sum, const std::vector<Doubt>& doubts) {
  std::vector<const Doubt*> found;
  for (const Doubt& doubt : doubts) {
    const auto overlaps = [&](const PlotPart& part) {
      if (part.row != doubt.row) return false;
      if (!sum.coverage.has_extent) return true;
      if (doubt.end_mm <= doubt.start_mm)
        return doubt.start_mm >= part.start_mm && doubt.start_mm <= part.end_mm;
      return doubt.start_mm < part.end_mm && doubt.end_mm > part.start_mm;
    };
    if (std::ranges::any_of(sum.plot.parts, overlaps)) found.push_back(&doubt);
  }
  std::ranges::stable_partition(found, &Doubt::fatal);
  return found;
}

std::string problem_of(const std::vector<const Doubt*>& doubts, const PlotCoverage& coverage,
                       double min_coverage) {
  constexpr std::size_t kMostNamed = 2;
  std::vector<std::string> problems;
  for (const Doubt* doubt : doubts) {
    if (problems.size() < kMostNamed && std::ranges::count(problems, doubt->problem) == 0)
      problems.push_back(doubt->problem);
  }
  if (!coverage.problem.empty()) {
    problems.push_back(coverage.problem);
  } else if (coverage.whole < min_coverage) {
    problems.push_back(fmt::format("{:.1f}% of it was in view", 100 * coverage.whole));
  }
  return fmt::to_string(fmt::join(problems, "; "));
}

class Adder {
 public:
  Adder(const CountedRows& counted, const PlotSums& sums, double min_coverage)
      : counted_(counted),
        sums_(sums),
        kinds_(kinds_of(counted.classes)),
        min_coverage_(min_coverage),
        has_sizes_(sums.fruit_count == 0 ||
                   std::ranges::any_of(sums.weight_g, &std::optional<double>::has_value)) {}

  void add_up(PlotSum& sum) const {
    const std::vector<const Doubt*> doubts = doubts_in(sum, counted_.doubts);
    const bool is_lost = !sum.plot.problem.empty() || (!doubts.empty() && doubts.front()->fatal);
    const auto figures = [&](const std::vector<int>& fruit, double coverage) -> PlotFigures {
      if (!is_lost && coverage >= min_coverage_ && coverage > 0) return add_up(fruit);
      return {.by_class = std::vector<std::optional<int>>(kinds_.size())};
    };
    sum.problem = !sum.plot.problem.empty() ? sum.plot.problem
                                            : problem_of(doubts, sum.coverage, min_coverage_);
    sum.whole = figures(sum.fruit, sum.coverage.whole);
    std::map<std::string, std::vector<int>> faces;
    for (const int i : sum.fruit) faces[counted_.fruit[i].side].push_back(i);
    for (const auto& [side, coverage] : sum.coverage.by_side)
      sum.by_side[side] = figures(faces[side], coverage);
  }

  PlotFigures add_up(const std::vector<int>& fruit) const {
    std::vector<int> by_class(kinds_.size());
    int count = 0;
    int ripe = 0;
    int unripe = 0;
    double all_g = 0;
    double ripe_g = 0;
    bool weighed = has_sizes_;
    std::vector<double> diameters;
    for (const int i : fruit) {
      const CountedFruit& one = counted_.fruit[i];
      ++by_class.at(one.class_index);
      if (kinds_[one.class_index] != 0) continue;
      ++count;
      if (one.ripe) ++(*one.ripe ? ripe : unripe);
      if (const auto diameter_mm = sums_.diameter_mm[i]) diameters.push_back(*diameter_mm);
      weighed = weighed && sums_.weight_g[i];
      all_g += sums_.weight_g[i].value_or(0);
      if (one.ripe.value_or(false)) ripe_g += sums_.weight_g[i].value_or(0);
    }
    const bool graded = count == 0 || ripe + unripe > 0;
    const auto known = [](bool is, auto value) { return is ? std::optional(value) : std::nullopt; };
    return {.count = count,
            .ripe = known(graded, ripe),
            .unripe = known(graded, unripe),
            .weight_kg = known(weighed, all_g / 1000),
            .ripe_weight_kg = known(weighed && graded, ripe_g / 1000),
            .median_diameter_mm = median(diameters),
            .mean_weight_g = known(weighed && count > 0, all_g / std::max(count, 1)),
            .sized = static_cast<int>(diameters.size()),
            .by_class = {by_class.begin(), by_class.end()}};
  }

 private:
  const CountedRows& counted_;
  const PlotSums& sums_;
  std::vector<int> kinds_;
  double min_coverage_;
  bool has_sizes_;  ///< Where no fruit of a survey has a size, not even an empty plot has a weight.
};

/// Between two markers, a plot has a part on each face that was filmed. 0 for any other plot.
int videos_of(const Plot& plot) {
  return plot.markers.empty() ? 0 : static_cast<int>(plot.parts.size() / plot.markers.size());
}

std::string plots_named(const std::set<std::string>& names) {
  return fmt::format("{} {}", names.size() == 1 ? "plot" : "plots", list_some(names));
}

/// One for each problem, with the plots that have it. Those without a count come first.
std::vector<std::string> problem_warnings(const PlotSums& sums) {
  constexpr std::size_t kMostWarnings = 8;
  std::map<std::pair<bool, std::string>, std::set<std::string>> plots_with;
  for (const PlotSum& sum : sums.plots) {
    if (!sum.problem.empty())
      plots_with[{sum.whole.count.has_value(), sum.problem}].insert(sum.plot.name);
  }
  std::vector<std::string> warnings;
  std::set<std::string> others;
  for (const auto& [kind, plots] : plots_with) {
    if (warnings.size() == kMostWarnings) {
      others.insert(plots.begin(), plots.end());
      continue;
    }
    warnings.push_back(fmt::format("{} count for {}: {}.", kind.first ? "A doubtful" : "No",
                                   plots_named(plots), kind.second));
  }
  if (!others.empty())
    warnings.push_back(fmt::format("See the column `problem` for {}.", plots_named(others)));
  return warnings;
}

}  // namespace

PlotSums sum_plots(const CountedRows& counted, const Layout& layout, const SurveyOptions& options) {
  const Coverage coverage(counted.frames);
  const bool by_row = layout.plots.empty();
  const std::vector<Plot> plots = by_row ? coverage.whole_rows() : layout.plots;
  const PlotIndex index(plots);

  PlotSums sums{.carried_columns = layout.carried_columns};
  sums.extent = layout.extent;
  for (const Plot& plot : plots) sums.plots.push_back({plot, coverage.of(plot, layout)});
  find_frames(counted.frames, index, sums.plots);
  date_plots(counted.frames,
             options.date.empty() ? std::nullopt : std::optional(parse_time(options.date).date),
             sums.plots);

  const std::vector<int> kinds = kinds_of(counted.classes);
  std::vector<std::vector<int>> to_weigh(plots.size());
  sums.diameter_mm.resize(counted.fruit.size());
  sums.weight_g.resize(counted.fruit.size());
  for (int i = 0; i < std::ssize(counted.fruit); ++i) {
    const CountedFruit& fruit = counted.fruit[i];
    const auto plot = by_row ? index.first_plot_of(fruit.row)
                             : index.plot_at(fruit.row, round_to(fruit.x_mm, kMillimetreDecimals));
    sums.plot_of.push_back(plot);
    if (plot) sums.plots[*plot].fruit.push_back(i);
    if (kinds.at(fruit.class_index) != 0) continue;
    ++sums.fruit_count;
    (plot ? to_weigh[*plot] : to_weigh.emplace_back()).push_back(i);
  }
  for (const std::vector<int>& fruit : to_weigh) weigh(counted, fruit, options.weight_factor, sums);

  const Adder adder(counted, sums, options.min_coverage);
  for (PlotSum& sum : sums.plots) adder.add_up(sum);
  return sums;
}

int PlotSum::faces() const { return std::max(static_cast<int>(by_side.size()), videos_of(plot)); }

double PlotSum::length_mm() const {
  double length = 0;
  for (const PlotPart& part : plot.parts) length += part.end_mm - part.start_mm;
  return length / std::max(videos_of(plot), 1);
}

void add_up_again(const CountedRows& counted, PlotSums& sums) {
  for (PlotSum& sum : sums.plots) sum.fruit.clear();
  const std::vector<int> kinds = kinds_of(counted.classes);
  sums.fruit_count = 0;
  for (int i = 0; i < std::ssize(counted.fruit); ++i) {
    if (const auto plot = sums.plot_of[i]) sums.plots[*plot].fruit.push_back(i);
    sums.fruit_count += kinds.at(counted.fruit[i].class_index) == 0 ? 1 : 0;
  }
  const Adder adder(counted, sums, /*min_coverage=*/0);
  for (PlotSum& sum : sums.plots) {
    if (sum.whole.count) sum.whole = adder.add_up(sum.fruit);
    for (auto& [side, figures] : sum.by_side) {
      std::vector<int> of_face = sum.fruit;
      std::erase_if(of_face, [&](int i) { return counted.fruit[i].side != side; });
      if (figures.count) figures = adder.add_up(of_face);
    }
  }
}

int PlotSums::without_count() const {
  return static_cast<int>(
      std::ranges::count_if(plots, [](const PlotSum& sum) { return !sum.whole.count; }));
}

std::vector<std::string> doubts_about(const CountedRows& counted, const PlotSums& sums,
                                      const SurveyOptions& /*options*/) {
  int most_faces = 0;
  for (const PlotSum& sum : sums.plots) most_faces = std::max(most_faces, sum.faces());
  const bool has_sizes = std::ranges::any_of(sums.diameter_mm, &std::optional<double>::has_value);
  std::set<std::string> unweighed;
  std::set<std::string> fewer_faces;
  std::set<std::string> partly_graded;
  for (const PlotSum& sum : sums.plots) {
    const PlotFigures& whole = sum.whole;
    if (whole.count && !whole.weight_kg && has_sizes) unweighed.insert(sum.plot.name);
    if (whole.count && sum.faces() < most_faces) fewer_faces.insert(sum.plot.name);
    if (whole.ripe && *whole.ripe + whole.unripe.value_or(0) < whole.count)
      partly_graded.insert(sum.plot.name);
  }
  std::vector<std::string> doubts = problem_warnings(sums);
  const auto add = [&](const std::set<std::string>& plots, const std::string& what) {
    if (!plots.empty()) doubts.push_back(fmt::format("{} {}.", what, plots_named(plots)));
  };
  add(unweighed, fmt::format("Under {}% of the fruit could be measured, so there is no weight, for",
                             100 * kLeastSizedShare));
  add(fewer_faces, "Fewer faces of the row were surveyed than elsewhere for");
  add(partly_graded, "Some fruit are of unknown ripeness, and neither ripe nor unripe, in");
  const auto outside = std::ranges::count_if(sums.plot_of, std::logical_not());
  if (sums.extent == Extent::kStretches && 2 * outside > std::ssize(counted.fruit)) {
    doubts.push_back(fmt::format(
        "{} of the {} fruit are in no plot. Check that the layout is in millimetres, and measured "
        "from the same end of the row as the positions.",
        outside, counted.fruit.size()));
  }
  return doubts;
}

PlotFigures total_of(const PlotSums& sums) {
  PlotFigures total;
  const auto add = [](auto& sum, const auto& value) {
    if (value) sum = sum.value_or(0) + *value;
  };
  for (const PlotSum& sum : sums.plots) {
    add(total.count, sum.whole.count);
    add(total.ripe, sum.whole.ripe);
    add(total.unripe, sum.whole.unripe);
    add(total.weight_kg, sum.whole.weight_kg);
    add(total.ripe_weight_kg, sum.whole.ripe_weight_kg);
  }
  return total;
}

}  // namespace lyco

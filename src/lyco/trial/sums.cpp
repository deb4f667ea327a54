#include "lyco/trial/sums.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "lyco/core/statistics.h"
#include "lyco/core/table.h"
#include "lyco/core/text.h"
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

/// Fruit without a size take the median weight of their plot.
void fill_weights(const std::vector<int>& fruit, std::vector<std::optional<double>>& weight_g) {
  std::vector<double> known;
  for (const int i : fruit) {
    if (const auto weight = weight_g[i]) known.push_back(*weight);
  }
  const std::optional<double> typical = median(std::move(known));
  for (const int i : fruit) {
    if (!weight_g[i]) weight_g[i] = typical;
  }
}

class Adder {
 public:
  Adder(const CountedRows& counted, const PlotSums& sums, double min_coverage)
      : counted_(counted),
        sums_(sums),
        min_coverage_(min_coverage),
        has_sizes_(counted.fruit.empty() ||
                   std::ranges::any_of(sums.weight_g, &std::optional<double>::has_value)) {}

  PlotFigures add_up(const std::vector<int>& fruit, double coverage) const {
    std::vector<int> by_class(counted_.classes.size());
    if (coverage < min_coverage_ || coverage == 0) {
      return {.by_class = std::vector<std::optional<int>>(by_class.size())};
    }
    int ripe = 0;
    int unripe = 0;
    double all_g = 0;
    double ripe_g = 0;
    bool weighed = has_sizes_;
    std::vector<double> diameters;
    for (const int i : fruit) {
      const CountedFruit& one = counted_.fruit[i];
      ++by_class.at(one.class_index);
      if (one.ripe) ++(*one.ripe ? ripe : unripe);
      if (one.diameter_mm) diameters.push_back(*one.diameter_mm);
      weighed = weighed && sums_.weight_g[i];
      all_g += sums_.weight_g[i].value_or(0);
      if (one.ripe.value_or(false)) ripe_g += sums_.weight_g[i].value_or(0);
    }
    const int count = static_cast<int>(fruit.size());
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

  void add_up(PlotSum& sum) const {
    sum.whole = add_up(sum.fruit, sum.coverage.whole);
    std::map<std::string, std::vector<int>> faces;
    for (const int i : sum.fruit) faces[counted_.fruit[i].side].push_back(i);
    for (const auto& [side, coverage] : sum.coverage.by_side) {
      sum.by_side[side] = add_up(faces[side], coverage);
    }
  }

 private:
  const CountedRows& counted_;
  const PlotSums& sums_;
  double min_coverage_;
  bool has_sizes_;  ///< Where no fruit of a survey has a size, not even an empty plot has a weight.
};

}  // namespace

double sphere_weight_g(double diameter_mm) {
  return std::numbers::pi / 6 * std::pow(round_to(diameter_mm, kMillimetreDecimals) / 10, 3);
}

PlotSums sum_plots(const CountedRows& counted, const Layout& layout, const SurveyOptions& options) {
  const Coverage coverage(counted.frames);
  const bool by_row = layout.plots.empty();
  const std::vector<Plot> plots = by_row ? coverage.whole_rows() : layout.plots;
  const PlotIndex index(plots);

  PlotSums sums{.carried_columns = layout.carried_columns};
  for (const Plot& plot : plots) sums.plots.push_back({plot, coverage.of(plot)});
  find_frames(counted.frames, index, sums.plots);
  date_plots(counted.frames,
             options.date.empty() ? std::nullopt : std::optional(parse_time(options.date).date),
             sums.plots);

  for (const CountedFruit& fruit : counted.fruit) {
    const auto plot = by_row ? index.first_plot_of(fruit.row)
                             : index.plot_at(fruit.row, round_to(fruit.x_mm, kMillimetreDecimals));
    if (plot) sums.plots[*plot].fruit.push_back(static_cast<int>(sums.plot_of.size()));
    sums.plot_of.push_back(plot);
    std::optional<double>& weight = sums.weight_g.emplace_back();
    if (!fruit.diameter_mm) continue;
    weight = options.weight_factor * sphere_weight_g(*fruit.diameter_mm);
  }

  const Adder adder(counted, sums, options.min_coverage);
  for (PlotSum& sum : sums.plots) {
    fill_weights(sum.fruit, sums.weight_g);
    adder.add_up(sum);
  }
  return sums;
}

int PlotSums::without_count() const {
  return static_cast<int>(
      std::ranges::count_if(plots, [](const PlotSum& sum) { return !sum.whole.count; }));
}

std::vector<std::string> doubts_about(const CountedRows& counted, const PlotSums& sums,
                                      const SurveyOptions& options) {
  std::size_t most_faces = 0;
  for (const PlotSum& sum : sums.plots) most_faces = std::max(most_faces, sum.by_side.size());
  std::set<std::string> uncounted;
  std::set<std::string> fewer_faces;
  std::set<std::string> partly_graded;
  for (const PlotSum& sum : sums.plots) {
    const PlotFigures& whole = sum.whole;
    if (!whole.count) uncounted.insert(sum.plot.name);
    if (whole.count && sum.by_side.size() < most_faces) fewer_faces.insert(sum.plot.name);
    if (whole.ripe && *whole.ripe + whole.unripe.value_or(0) < whole.count)
      partly_graded.insert(sum.plot.name);
  }
  std::vector<std::string> doubts;
  const auto add = [&](const std::set<std::string>& plots, const std::string& what) {
    if (plots.empty()) return;
    doubts.push_back(
        fmt::format("{} {}: {}.", what, lyco::counted(plots.size(), "plot"), list_some(plots)));
  };
  add(uncounted,
      fmt::format("Coverage is under {}, so there is no count, for", options.min_coverage));
  add(fewer_faces, "Fewer faces of the row were surveyed than elsewhere for");
  add(partly_graded, "Some fruit are of unknown ripeness, and neither ripe nor unripe, in");
  const auto outside = std::ranges::count_if(sums.plot_of, std::logical_not());
  if (2 * outside > std::ssize(counted.fruit)) {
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

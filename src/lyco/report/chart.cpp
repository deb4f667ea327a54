#include "lyco/report/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lyco {
namespace {

/// Maps values between two round numbers onto [from, to] of the picture.
class Axis {
 public:
  Axis(double least, double largest, double from, double to) : from_(from), to_(to) {
    if (!(largest > least)) largest = least + 1;
    const double span = largest - least;
    const double magnitude = std::pow(10, std::floor(std::log10(span / 6)));
    for (const double factor : {10, 5, 2, 1}) {
      if (span / (factor * magnitude) <= 6) step_ = factor * magnitude;
    }
    first_ = cvFloor(least / step_);
    last_ = cvCeil(largest / step_ - 1e-9);
  }

  double place(double value) const {
    return from_ + (to_ - from_) * (value / step_ - first_) / (last_ - first_);
  }

  Json ticks() const {
    Json ticks;
    for (int i = first_; i <= last_; ++i) {
      ticks.push_back(
          {{"at", cvRound(place(i * step_))}, {"label", fmt::format("{:.8g}", i * step_)}});
    }
    return ticks;
  }

 private:
  double from_;
  double to_;
  double step_ = 1;
  int first_ = 0;  ///< In steps.
  int last_ = 1;
};

/// The path of a mark, from its centre.
const char* mark_path(Mark mark) {
  constexpr std::array kPaths{"m-6 0h12m-6-6v12", "m-5 0a5 5 0 0 0 10 0a5 5 0 0 0-10 0",
                              "m-4.5-4.5l9 9m0-9l-9 9"};
  return kPaths.at(static_cast<std::size_t>(mark));
}

}  // namespace

void to_json(Json& json, const Chart& chart) {
  cv::Point2d largest;
  for (const Series& series : chart.series) {
    for (const cv::Point2d& p : series.points) {
      largest = {std::max(largest.x, p.x), std::max(largest.y, p.y)};
    }
  }
  // The plot's place in the template's 480 x 340 picture.
  const Axis x(chart.origin.x, chart.x_max.value_or(largest.x), 56, 460);
  const Axis y(chart.origin.y, chart.y_max.value_or(largest.y), 296, 12);

  json = {{"title", chart.title}, {"x_label", chart.x_label}, {"y_label", chart.y_label},
          {"x_ticks", x.ticks()}, {"y_ticks", y.ticks()},     {"series", Json::array()}};
  for (const Series& series : chart.series) {
    std::string line;
    std::string dots;
    std::string marks;
    for (std::size_t i = 0; const cv::Point2d& point : series.points) {
      const std::string place = fmt::format("{:.1f} {:.1f}", x.place(point.x), y.place(point.y));
      if (series.line) line += (line.empty() ? "M" : "L") + place;
      if (series.dots) dots += "M" + place + "h0";
      if (i < series.marks.size()) marks += "M" + place + mark_path(series.marks[i++]);
    }
    const std::size_t turn = json["series"].size();
    const std::string plain = fmt::format("var(--series{}, var(--series{}))", turn % 12, turn % 6);
    json["series"].push_back({{"name", series.name},
                              {"colour", series.colour.empty() ? plain : series.colour},
                              {"line", line},
                              {"dots", dots},
                              {"marks", marks}});
  }
}

}  // namespace lyco

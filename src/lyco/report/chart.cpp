#include "lyco/report/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lyco {
namespace {

/// Maps values from zero to a round number onto [from, to] of the picture.
class Axis {
 public:
  Axis(double largest, double from, double to) : from_(from), to_(to) {
    if (!(largest > 0)) largest = 1;
    const double magnitude = std::pow(10, std::floor(std::log10(largest / 6)));
    for (const double factor : {10, 5, 2, 1}) {
      if (largest / (factor * magnitude) <= 6) step_ = factor * magnitude;
    }
    steps_ = cvCeil(largest / step_ - 1e-9);
  }

  double place(double value) const { return from_ + (to_ - from_) * value / (steps_ * step_); }

  Json ticks() const {
    Json ticks;
    for (int i = 0; i <= steps_; ++i) {
      ticks.push_back(
          {{"at", cvRound(place(i * step_))}, {"label", fmt::format("{:.8g}", i * step_)}});
    }
    return ticks;
  }

 private:
  double from_;
  double to_;
  double step_ = 1;
  int steps_ = 1;
};

}  // namespace

void to_json(Json& json, const Chart& chart) {
  cv::Point2d largest;
  for (const Series& series : chart.series) {
    for (const cv::Point2d& p : series.points) {
      largest = {std::max(largest.x, p.x), std::max(largest.y, p.y)};
    }
  }
  // The plot's place in the template's 480 x 340 picture.
  const Axis x(chart.x_max.value_or(largest.x), 56, 460);
  const Axis y(chart.y_max.value_or(largest.y), 296, 12);

  json = {{"title", chart.title}, {"x_label", chart.x_label}, {"y_label", chart.y_label},
          {"x_ticks", x.ticks()}, {"y_ticks", y.ticks()},     {"series", Json::array()}};
  for (const Series& series : chart.series) {
    std::string line;
    std::string dots;
    for (const cv::Point2d& point : series.points) {
      const std::string place = fmt::format("{:.1f} {:.1f}", x.place(point.x), y.place(point.y));
      if (series.line) line += (line.empty() ? "M" : "L") + place;
      if (series.dots) dots += "M" + place + "h0";
    }
    json["series"].push_back({{"name", series.name}, {"line", line}, {"dots", dots}});
  }
}

}  // namespace lyco

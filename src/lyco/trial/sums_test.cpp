#include "lyco/trial/sums.h"

#include "lyco/report/pictures.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// A sphere of 100 mm.
constexpr double kLargeKg = 0.5236;

class SumsTest : public testing::Test {
 protected:
  void see(const std::string& camera, double start_mm, double end_mm,
           const std::string& side = "") {
    counted.frames.push_back(
        {.row = "1", .side = side, .camera = camera, .start_mm = start_mm, .end_mm = end_mm});
  }
  void add(double x_mm, std::optional<double> diameter_mm, std::optional<bool> ripe,
           const std::string& side = "") {
    counted.fruit.push_back({.row = "1",
                             .side = side,
                             .x_mm = x_mm,
                             .diameter_mm = diameter_mm,
                             .class_index = ripe == true ? 1 : 0,
                             .ripe = ripe});
  }
  PlotSum plot(int index) const { return sum_plots(counted, layout, options).plots.at(index); }

  CountedRows counted{.classes = {{"green"}, {"red", true}}};
  Layout layout{
      .plots = {{"a", {{"1", 0, 1000}}}, {"b", {{"1", 1000, 2000}}}, {"c", {{"2", 0, 1000}}}}};
  SurveyOptions options;
};

TEST_F(SumsTest, WeighsSpheresAndGivesUnsizedFruitTheMedian) {
  see("low", 0, 2000);
  add(100, 10, false);
  add(200, 100, true);
  add(300, 200, false);
  add(400, std::nullopt, true);
  options.weight_factor = 2;
  const PlotFigures figures = plot(0).whole;
  EXPECT_EQ(figures.count, 4);
  EXPECT_EQ(figures.ripe, 2);
  EXPECT_EQ(figures.sized, 3);
  EXPECT_THAT(figures.by_class, ElementsAre(2, 2));
  EXPECT_EQ(figures.median_diameter_mm, 100);
  EXPECT_NEAR(figures.weight_kg.value_or(0), 2 * 10.001 * kLargeKg, 1e-3);
  EXPECT_NEAR(figures.ripe_weight_kg.value_or(0), 2 * 2 * kLargeKg, 1e-3);
}

TEST_F(SumsTest, TellsNothingFromNotKnown) {
  see("low", 0, 2000);
  add(100, 50, true);
  EXPECT_EQ(plot(1).whole.count, 0);
  EXPECT_EQ(plot(1).whole.weight_kg, 0);
  add(1500, std::nullopt, std::nullopt);
  EXPECT_EQ(plot(1).whole.count, 1);
  EXPECT_EQ(plot(1).whole.ripe, std::nullopt);
  EXPECT_EQ(plot(1).whole.weight_kg, std::nullopt);
  options.min_coverage = 0;
  EXPECT_EQ(plot(2).whole.count, std::nullopt);
}

TEST_F(SumsTest, AveragesCoverageOverCamerasAndNeverExtrapolates) {
  see("low", -500, 2500);
  see("high", 200, 600);
  see("high", 0, 400);
  see("high", 1000, 1590);
  add(100, 50, true);
  add(1100, 50, true);
  EXPECT_EQ(plot(0).coverage.whole, 0.8);
  EXPECT_EQ(plot(0).coverage.worst_camera, "camera high");
  EXPECT_EQ(plot(0).whole.count, 1);
  EXPECT_EQ(plot(1).coverage.whole, 0.795);
  EXPECT_EQ(plot(1).whole.count, std::nullopt);
  see("dead", 0, 0);
  EXPECT_EQ(plot(0).coverage.whole, 0.533);
}

TEST_F(SumsTest, APlotOverTwoRowsNeedsBoth) {
  layout.plots = {{"a", {{"1", 0, 1000}, {"2", 0, 3000}}}};
  see("low", 0, 1000);
  EXPECT_EQ(plot(0).coverage.whole, 0.25);
}

TEST_F(SumsTest, GivesFacesApartAndAsASum) {
  see("low", 0, 2000, "east");
  see("low", 0, 1000, "west");
  for (const char* side : {"east", "east", "west"}) add(500, 50, true, side);
  EXPECT_EQ(plot(0).by_side.at("east").count, 2);
  EXPECT_EQ(plot(0).by_side.at("west").count, 1);
  EXPECT_EQ(plot(0).whole.count, 3);
  EXPECT_EQ(plot(1).by_side.at("east").count, 0);
  EXPECT_EQ(plot(1).whole.count, std::nullopt);
}

TEST_F(SumsTest, WithoutALayoutEachRowIsAPlot) {
  layout = {};
  see("low", 300, 900);
  add(290, 50, true);
  EXPECT_EQ(plot(0).plot.name, "1");
  EXPECT_EQ(plot(0).coverage.whole, 1);
  EXPECT_EQ(plot(0).whole.count, 1);
}

TEST_F(SumsTest, ANightIsOneDate) {
  see("low", 0, 1000);
  see("low", 1000, 2000);
  const auto date = [&](int index) { return format_date(plot(index).date.value_or(Date())); };
  EXPECT_EQ(plot(0).date, std::nullopt);
  counted.frames[0].time = parse_time("2024-06-30T23:50+02:00");
  counted.frames[1].time = parse_time("2024-07-01T01:10+02:00");
  EXPECT_EQ(date(1), "2024-06-30");
  EXPECT_EQ(date(2), "2024-06-30");
  counted.frames[1].time = parse_time("2024-07-01T23:00+02:00");
  EXPECT_EQ(date(1), "2024-07-01");
  options.date = "2025-01-01";
  EXPECT_EQ(date(0), "2025-01-01");
}

TEST_F(SumsTest, AFewPicturesShowEveryFruitOfAPlot) {
  for (int frame = 0; frame < 100; ++frame) see("low", 20 * frame - 300, 20 * frame + 300);
  Random random{4};
  for (int i = 0; i < 200; ++i) {
    add(random.uniform(0, 2000), 50, true);
    for (int frame = 0; frame < 100; ++frame) {
      const bool in_view = std::abs(counted.fruit.back().x_mm - 20 * frame) < 300;
      if (in_view && random.chance(0.9)) counted.fruit.back().views.push_back({frame});
    }
  }
  const PlotSums sums = sum_plots(counted, layout, options);
  const Pictures pictures = choose_pictures(counted, sums);
  for (const int index : {0, 1}) {
    std::set<int> shown;
    for (const int picture : pictures.of_plot[index]) {
      for (const auto& mark : pictures.all[picture].marks) shown.insert(mark.fruit);
    }
    EXPECT_TRUE(std::ranges::includes(shown, sums.plots[index].fruit));
    EXPECT_LE(pictures.of_plot[index].size(), 6);
  }
  EXPECT_THAT(pictures.of_plot[2], IsEmpty());
}

}  // namespace
}  // namespace lyco

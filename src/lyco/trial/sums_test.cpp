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
  /// A frame every 100 mm, which shows 600 mm unless it has a flaw.
  void drive(int start_mm, int end_mm, const char* (*flaw_at)(int)) {
    for (int x = start_mm; x <= end_mm; x += 100) {
      const int reach = *flaw_at(x) == '\0' ? 300 : 0;
      see("low", x - reach, x + reach);
      counted.frames.back().name = std::to_string(x);
      counted.frames.back().problem = flaw_at(x);
    }
  }
  std::vector<std::string> warnings() const {
    return doubts_about(counted, sum_plots(counted, layout, options), options);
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

TEST_F(SumsTest, TheWorstCameraDecides) {
  for (const char* camera : {"1", "2", "3"}) see(camera, -500, 2500);
  see("high", 200, 800);
  see("high", 0, 400);
  see("high", 1000, 1200);
  add(100, 50, true);
  add(1100, 50, true);
  EXPECT_EQ(plot(0).coverage.whole, 0.8);
  EXPECT_EQ(plot(0).problem, "camera high saw 80% of it");
  EXPECT_EQ(plot(0).whole.count, 1);
  EXPECT_EQ(plot(1).coverage.whole, 0.2);
  EXPECT_EQ(plot(1).whole.count, std::nullopt);
  see("dead", 0, 0);
  EXPECT_EQ(plot(0).whole.count, std::nullopt);
  EXPECT_EQ(plot(0).problem, "camera dead gave no frames");
}

TEST_F(SumsTest, FlawedFramesAddNoCoverageAndNameTheirFlaw) {
  drive(0, 2000, [](int x) { return x > 1500 ? "too dark" : ""; });
  options.min_coverage = 0.9;
  EXPECT_EQ(plot(0).problem, "");
  EXPECT_EQ(plot(1).whole.count, std::nullopt);
  EXPECT_EQ(plot(1).problem, "camera low saw 80% of it (too dark)");
  EXPECT_THAT(warnings(), ElementsAre("No count for plot b: camera low saw 80% of it (too dark).",
                                      "No count for plot c: row 2 was not surveyed."));
}

TEST_F(SumsTest, ManyFlawedFramesThatLeaveNoGapMakeACountDoubtful) {
  drive(0, 2000, [](int x) { return x == 500 || (x > 1000 && x % 200 != 0) ? "frozen" : ""; });
  EXPECT_EQ(plot(0).problem, "");
  EXPECT_EQ(plot(1).whole.count, 0);
  EXPECT_EQ(plot(1).problem, "5 of 11 frames of camera low were left out (frozen)");
}

TEST_F(SumsTest, AFewFramesAmongFlawedOnesGiveNoCountButAWaitInTheDarkDoesNoHarm) {
  drive(0, 2000, [](int x) { return x > 1000 && x % 400 != 0 ? "lens covered" : ""; });
  for (int i = 0; i < 50; ++i) drive(500, 500, [](int /*x*/) { return "too dark"; });
  EXPECT_EQ(plot(0).problem, "");
  EXPECT_EQ(plot(1).whole.count, std::nullopt);
  EXPECT_EQ(plot(1).problem, "7 of 11 frames of camera low were left out (lens covered)");
}

TEST_F(SumsTest, TwoVideosBetweenTheSameMarkersAreAPlotsFaces) {
  layout = {.plots = {{"a", {{"east", 0, 1000}, {"west", 4000, 5000}}, {}, {{1, 2}}}},
            .extent = Extent::kMarkers};
  counted.frames = {{.row = "east", .end_mm = 1000},
                    {.row = "west", .start_mm = 4000, .end_mm = 5000}};
  counted.fruit = {{.row = "east", .x_mm = 500}, {.row = "west", .x_mm = 4500}};
  EXPECT_EQ(plot(0).whole.count, 2);
  EXPECT_EQ(plot(0).faces(), 2);
  EXPECT_EQ(plot(0).length_mm(), 1000);
  counted.frames[1].end_mm = 4700;
  EXPECT_EQ(plot(0).whole.count, std::nullopt);
  EXPECT_EQ(plot(0).problem, "west saw 70% of it");
}

TEST_F(SumsTest, ADoubtBearsOnThePlotsThatItOverlaps) {
  see("low", 0, 2000);
  counted.doubts = {{"1", 0, 1000, "the wheel slipped"}};
  EXPECT_EQ(plot(0).whole.count, 0);
  EXPECT_EQ(plot(0).problem, "the wheel slipped");
  EXPECT_EQ(plot(1).problem, "");
  EXPECT_THAT(warnings(), Contains("A doubtful count for plot a: the wheel slipped."));
  counted.doubts.push_back({"1", 500, 500, "the encoder stuck", true});
  EXPECT_EQ(plot(0).whole.count, std::nullopt);
  EXPECT_EQ(plot(0).by_side.at("").count, std::nullopt);
  EXPECT_EQ(plot(0).problem, "the encoder stuck; the wheel slipped");
  EXPECT_EQ(plot(1).whole.count, 0);
}

TEST_F(SumsTest, ReportsTheShareOfTheHeightThatWasSeen) {
  for (const char* camera : {"low", "middle", "high"}) see(camera, 0, 2000);
  EXPECT_EQ(plot(0).coverage.height, std::nullopt);
  for (int i = 0; const double bottom_mm : {700, 1000, 2300}) {
    counted.frames[i].bottom_mm = bottom_mm;
    counted.frames[i++].top_mm = bottom_mm + 400;
  }
  EXPECT_EQ(plot(0).coverage.height, 0.55);
  EXPECT_EQ(plot(0).problem, "");
}

TEST_F(SumsTest, ADoubtfulSizeIsDrawnTowardsItsPlots) {
  see("low", 0, 1000);
  const auto add_seen = [&](double diameter_mm, double error, int views) {
    add(500, diameter_mm, true);
    counted.fruit.back().diameter_error_mm = error * diameter_mm;
    counted.fruit.back().views.resize(views);
  };
  for (int i = 0; i < 70; ++i) add_seen(45 + i % 21, 0.02, 5);
  const double sound_kg = plot(0).whole.weight_kg.value_or(0);
  add_seen(134, 0.1, 1);
  add_seen(96, 0.03, 1);
  EXPECT_NEAR(plot(0).whole.weight_kg.value_or(0) / sound_kg, 72.0 / 70, 0.02);

  add_seen(96, 0.02, 5);
  add_seen(70, 0.2, 5);
  const auto diameters = sum_plots(counted, layout, options).diameter_mm;
  EXPECT_EQ(diameters[72], 96) << "a large fruit that was seen well";
  EXPECT_NEAR(diameters[73].value_or(0), 59, 2);
}

TEST_F(SumsTest, AWeightNeedsHalfOfTheFruitSizedAndTheRestTakeTheirClasses) {
  see("low", 0, 1000);
  add(100, 100, true);
  add(100, 10, false);
  add(100, 10, false);
  for (int i = 0; i < 3; ++i) add(100, std::nullopt, true);
  EXPECT_NEAR(plot(0).whole.ripe_weight_kg.value_or(0), 4 * kLargeKg, 1e-3);
  for (int i = 0; i < 88; ++i) add(100, std::nullopt, true);
  EXPECT_EQ(plot(0).whole.count, 94);
  EXPECT_EQ(plot(0).whole.weight_kg, std::nullopt);
  EXPECT_THAT(warnings(), Contains(HasSubstr("no weight, for plot a")));
}

TEST_F(SumsTest, FlowersAreCountedApartAndHaveNoWeight) {
  counted.classes[0].name = "flower";
  see("low", 0, 1000);
  add(100, 100, true);
  add(200, 20, std::nullopt);
  add(300, std::nullopt, std::nullopt);
  const PlotSums sums = sum_plots(counted, layout, options);
  EXPECT_EQ(sums.fruit_count, 1);
  EXPECT_EQ(sums.plots[0].whole.count, 1);
  EXPECT_THAT(sums.plots[0].whole.by_class, ElementsAre(2, 1));
  EXPECT_NEAR(sums.plots[0].whole.weight_kg.value_or(0), kLargeKg, 1e-4);
  EXPECT_FALSE(sums.weight_g[1] || sums.weight_g[2]);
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
  EXPECT_FALSE(plot(0).coverage.has_extent);
  EXPECT_EQ(plot(0).whole.count, 1);
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(SumsTest, WithoutALayoutFlawedFramesAndAbsentCamerasStillCount) {
  layout = {};
  drive(5000, 7000, [](int /*x*/) { return ""; });
  see("offset", 4900, 7500);
  EXPECT_EQ(plot(0).problem, "");
  see("dead", 0, 0);
  EXPECT_EQ(plot(0).whole.count, std::nullopt);
  counted.frames.clear();
  drive(5000, 7000, [](int x) { return x > 6000 ? "too dark" : ""; });
  EXPECT_EQ(plot(0).whole.count, std::nullopt);
  EXPECT_THAT(plot(0).problem, HasSubstr("too dark"));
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

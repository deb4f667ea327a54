#include "lyco/core/statistics.h"
#include "lyco/io/table/sheet.h"
#include "lyco/testing/browser.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

using testing::DoubleNear;
using testing::Each;

class SeasonTest : public FolderTest {
 protected:
  void put_survey(const std::string& name, const std::string& lines,
                  const std::string& more_columns = "") const {
    put("surveys/" + name + "/plots.csv",
        "plot,date,coverage,count,ripe,weight_kg,ripe_weight_kg" + more_columns + "\n" + lines);
  }

  /// A survey on this day of June, of plots 001 to 004. Plot N has N times these kilograms.
  void put_stock(int day, double ripe_kg, double unripe_kg = 10, const std::string& clock = "22:00",
                 double factor = 1) const {
    std::string lines;
    for (int plot = 1; plot <= 4; ++plot) {
      const std::string date = fmt::format("2024-06-{:02}", day);
      lines += fmt::format("00{},{},1,9,3,{},{},{},{}\n", plot, date,
                           factor * plot * (ripe_kg + unripe_kg), factor * plot * ripe_kg, factor,
                           clock.empty() ? "NA" : fmt::format("{}T{}", date, clock));
    }
    put_survey(std::to_string(day), lines, ",weight_factor,time");
  }

  /// Picks from plot N, on each day of June, N times so many kilograms.
  Exited harvest(const std::vector<std::pair<int, double>>& days,
                 const std::string& options = "") const {
    std::string sheet = "Plot;Date;Harvest (kg)\n";
    for (const auto& [day, kg] : days) {
      for (int plot = 1; plot <= 4; ++plot)
        sheet += fmt::format("{};{}.06.2024;{:.2f}\n", plot, day, plot * kg);
    }
    put("sheet.csv", sheet);
    return run_lyco(at(""), "harvest surveys --sheet sheet.csv --out out " + options);
  }

  /// A survey of plots 001 and 002 from these sides, with `count` fruit in each. `record` changes
  /// its run.json.
  void put_faces(const std::string& name, const std::string& time, double count,
                 const std::vector<std::string>& sides, const Json& record = Json::object()) const {
    std::string lines;
    std::string faces = "plot,side\n";
    for (const char* plot : {"001", "002"}) {
      lines += fmt::format("{0},{1:.10},1,{2},{2},{3},{3},A,{4},{1}\n", plot, time, count,
                           count / 10, sides.size());
      for (const std::string& side : sides) faces += fmt::format("{},{}\n", plot, side);
    }
    put_survey(name, lines, ",genotype,faces,time");
    put("surveys/" + name + "/faces.csv", faces);
    Json run{{"model", {{"name", "fast"}, {"sha256", "aa"}}},
             {"source", "trolley"},
             {"settings", {{"min_score", 0.5}, {"ripe_by", "class"}}}};
    run.merge_patch(record);
    put("surveys/" + name + "/run.json", run.dump());
  }

  /// Genotypes G0 to G3 in blocks 1 to 3, on three dates. G0 is `step` fruit worse than G1, and so
  /// on; but it lacks the first two dates, on which all have fewer.
  void put_trial(int step) const {
    for (int week = 0; week < 3; ++week) {
      std::string lines;
      std::string fruit = "plot,diameter_mm\nNA,30\n";
      for (int plot = week < 2 ? 3 : 0; plot < 12; ++plot) {
        const int count =
            20 + step * (plot / 3) + 3 * (plot % 3) + 30 * week + (plot + 1) % 3 * (plot / 3 % 2);
        lines += fmt::format("{0},2024-06-0{1},1,{2},{2},{3},{3},G{4},{5},4,50,{6}\n", plot,
                             1 + 4 * week, count, count / 10.0, plot / 3, 1 + plot % 3,
                             plot == 4 ? "dark" : "");
        fruit += fmt::format("{},{}\n", plot, 40 + plot / 3 * 10);
      }
      put_survey(std::to_string(week), lines, ",genotype,Rep,plants,median_diameter_mm,problem");
      put(fmt::format("surveys/{}/fruit.csv", week), fruit);
    }
  }

  Exited summarize() const { return run_lyco(at(""), "summarize surveys --out out"); }

  /// In means.csv, by genotype.
  std::vector<double> season_means(const std::string& trait) const {
    const Sheet sheet(at("out/means.csv"), {"trait"});
    std::vector<double> means;
    for (std::size_t i = 0; i < sheet.size(); ++i) {
      if (sheet.cell(i, 1) == trait && sheet.cell(i, 2) == "all")
        means.push_back(sheet.numbers("mean")[i]);
    }
    return means;
  }

  double factor() const { return Json::parse(read_file(at("out/run.json")))["weight_factor"]; }
  std::vector<double> column(const std::string& file, const std::string& name) const {
    return Sheet(at("out") / file, {name}).numbers(name);
  }
};

TEST_F(SeasonTest, SummarizeJoinsSurveysAndAveragesByGenotype) {
  put_survey("b", "007,2024-06-08,1,30,3,3,1,'=A,x\n8,2024-06-08,0.5,NA,NA,NA,NA,'=A,y\n",
             ",genotype,note");
  put_survey("a", "007,2024-06-01,1,10,1,1,0.5,'=A\n8,2024-06-01,1,20,2,2,1,'=A\n", ",genotype");
  put("surveys/run/plots.csv", "plot,row,start_mm,end_mm\n");
  EXPECT_EQ(run_lyco(at(""), "summarize surveys surveys/a --out out").status, 3);
  EXPECT_EQ(read_file(at("out/season.csv")),
            "plot,date,coverage,count,ripe,weight_kg,ripe_weight_kg,genotype,note,survey\n"
            "007,2024-06-01,1,10,1,1,0.5,'=A,,surveys/a\n"
            "8,2024-06-01,1,20,2,2,1,'=A,,surveys/a\n"
            "007,2024-06-08,1,30,3,3,1,'=A,x,surveys/b\n"
            "8,2024-06-08,0.5,NA,NA,NA,NA,'=A,y,surveys/b\n");
  EXPECT_THAT(column("curves.csv", "count"), ElementsAre(15, 30));

  put_survey("repeat", "007,2024-06-08,0,NA,NA,NA,NA,'=A\n8,2024-06-08,1,50,5,5,2,'=A\n",
             ",genotype");
  EXPECT_EQ(run_lyco(at(""), "summarize surveys --out out").status, 0);
  EXPECT_THAT(column("curves.csv", "count"), ElementsAre(15, 40));
  EXPECT_THAT(run_lyco(at(""), "summarize surveys --out out --by count").err,
              HasSubstr("genotype, note, plot"));
}

TEST_F(SeasonTest, SummarizeNeedsSurveysWithDates) {
  put_survey("a", "1,NA,1,10,1,1,0.5\n");
  EXPECT_THAT(run_lyco(at(""), "summarize surveys --out out").err,
              HasSubstr("line 2: has no date"));
  put("runs/a/plots.csv", "plot,row,start_mm,end_mm\n");
  EXPECT_THAT(run_lyco(at(""), "summarize runs --out out").err,
              HasSubstr("holds a survey's plots.csv"));
}

TEST_F(SeasonTest, SummarizeGroupsByNoEmptyColumnAndNoneOfTheDesign) {
  put_survey("a", "1,2024-06-01,1,10,1,1,1,,1,1\n", ",genotype,block,reviewed");
  EXPECT_EQ(summarize().status, 0);
  EXPECT_THAT(read_file(at("out/means.csv")), testing::StartsWith("plot,trait"));
}

TEST_F(SeasonTest, FacesOfOneNightAddUp) {
  put_faces("left", "2024-06-01T23:00", 43, {"left"});
  put_faces("right", "2024-06-02T00:30", 40.5, {"right"});
  put_faces("both", "2024-06-08T22:00", 90, {"left", "right"});
  const Exited exited = summarize();
  EXPECT_EQ(exited.status, 0);
  EXPECT_EQ(exited.err, "");
  EXPECT_THAT(column("curves.csv", "count"), ElementsAre(83.5, 90));

  put_faces("merged", "2024-06-15T22:00", 60, {"left", "right"}, {{"both_faces_merged", true}});
  EXPECT_THAT(summarize().err, HasSubstr("faces 2 merged"));
  EXPECT_THAT(season_means("count"), ElementsAre(86.75));
}

TEST_F(SeasonTest, ALineThatLosesIsNamed) {
  put_faces("first", "2024-06-01T21:00", 43, {"left"});
  put_faces("second", "2024-06-01T22:00", 40, {"left"});
  EXPECT_THAT(summarize().err, HasSubstr("surveys/first: left out, as repeated in surveys/second"));
  EXPECT_THAT(column("curves.csv", "count"), ElementsAre(40));
  EXPECT_THAT(Sheet(at("out/season.csv"), {"plot"}).texts("left_out"),
              ElementsAre(HasSubstr("second"), HasSubstr("second"), "", ""));
}

TEST_F(SeasonTest, TwoHousesKeepTheirPlotsApart) {
  for (const auto& [house, kg] : {std::pair{"North", 4}, {"South", 8}}) {
    for (const int day : {1, 2}) {
      put_survey(fmt::format("{}/{}", house, day),
                 fmt::format("1,2024-06-0{0},1,{1},1,{1},{1},A,{2}\n", day, kg / day, house),
                 ",genotype,house");
    }
  }
  EXPECT_EQ(summarize().status, 0);
  EXPECT_THAT(column("curves.csv", "plots"), ElementsAre(2, 2));
  EXPECT_THAT(column("curves.csv", "count"), ElementsAre(6, 3));
  put("sheet.csv", "house,plot,date,kg\nNorth,1,2024-06-02,3\nSouth,1,2024-06-02,6\n");
  EXPECT_THAT(run_lyco(at(""), "harvest surveys --sheet sheet.csv --same-day before").out,
              HasSubstr("--weight-factor 1.5 "));
}

TEST_F(SeasonTest, FindsSurveysInSubfoldersAndNamesUnfinishedOnes) {
  put_faces("june/week 1", "2024-06-01T22:00", 10, {"left"});
  put_faces("july", "2024-07-01T22:00", 20, {"left"});
  fs::create_directory_symlink("..", at("surveys/june/up"));
  put("surveys/june/week 2/.lyco-journal", "");
  const Exited exited = summarize();
  EXPECT_EQ(exited.status, 3);
  EXPECT_THAT(exited.err, HasSubstr("surveys/june/week 2: holds a run that did not finish"));
  EXPECT_THAT(column("curves.csv", "count"), ElementsAre(10, 20));
}

TEST_F(SeasonTest, ComparesOnlySurveysThatWereMadeAlike) {
  put_faces("1", "2024-06-01T22:00", 65, {"left"});
  put_faces("3", "2024-06-03T22:00", 25, {"left"}, {{"model", {{"name", "copy/of/fast"}}}});
  const auto leaves_out = [&](const std::string& difference) {
    fs::remove_all(at("out"));
    const Exited exited = summarize();
    EXPECT_EQ(exited.status, 3);
    EXPECT_THAT(exited.err, HasSubstr("Those with " + difference));
    EXPECT_THAT(season_means("count"), ElementsAre(45));
    for (const char* file : {"season.csv", "curves.csv", "means.csv", "report.html", "run.json"})
      EXPECT_THAT(read_file(at("out") / file), HasSubstr(difference)) << file;
    fs::remove_all(at("out"));
    put("sheet.csv", "plot,date,kg\n001,2024-06-03,5\n");
    EXPECT_EQ(run_lyco(at(""), "harvest surveys --sheet sheet.csv --out out").status, 3);
    EXPECT_NEAR(factor(), 1.25, 1e-9);
  };
  for (const auto& [difference, record] : std::vector<std::pair<std::string, Json>>{
           {"model fast (bb)", {{"model", {{"sha256", "bb"}}}}},
           {"min_score 0.3", {{"settings", {{"min_score", 0.3}}}}},
           {"ripe_by colour", {{"settings", {{"ripe_by", "colour"}}}}},
           {"ripe_classes red", {{"settings", {{"ripe_classes", {"red"}}}}}},
           {"source videos", {{"source", "videos"}}}}) {
    put_faces("2", "2024-06-02T22:00", 190, {"left"}, record);
    leaves_out(difference);
  }
  put_faces("2", "2024-06-02T22:00", 190, {"left", "right"});
  leaves_out("faces 2");
}

TEST_F(SeasonTest, APlotSeenFromFewerFacesIsNotAveragedWithTheRest) {
  put_survey(
      "a",
      "1,2024-06-01,1,80,1,1,1,A,2\n2,2024-06-01,1,40,1,1,1,A,1\n3,2024-06-01,1,90,1,1,1,A,2\n",
      ",genotype,faces");
  EXPECT_THAT(summarize().err, HasSubstr("1 plot: 2"));
  EXPECT_THAT(column("curves.csv", "count"), ElementsAre(85));
}

TEST_F(SeasonTest, WeightsTakeTheLatestFactor) {
  put_stock(1, 4, 0, "22:00", 1);
  put_stock(2, 4, 0, "22:00", 1.5);
  EXPECT_EQ(summarize().err, "");
  EXPECT_THAT(column("curves.csv", "weight_kg"), ElementsAre(6, 6, 12, 12, 18, 18, 24, 24));
}

TEST_F(SeasonTest, ATableThatExcelSavedAgainHasTheSamePlots) {
  const std::string more = ",genotype,time,model_count,problem";
  put_survey("a", "1,6/1/2024,1,10,1,1,1,7,2024-06-01T22:00:00,9,\n", more);
  put_survey("b", "001,2024-06-08,1,20,1,1,1,007,2024-06-08T22:00:00,NA,a dark frame\n", more);
  put_survey("c", "1,7/6/24,1,30,1,1,1,7,2024-06-07T22:00:00,31,\n", more);
  EXPECT_EQ(summarize().err, "");
  const Sheet season(at("out/season.csv"), {"plot"});
  EXPECT_THAT(season.names("plot"), Each("001"));
  EXPECT_THAT(season.names("date"), ElementsAre("2024-06-01", "2024-06-07", "2024-06-08"));
  EXPECT_THAT(season.texts("model_count"), ElementsAre("9", "31", ""));
  EXPECT_THAT(season_means("count"), ElementsAre(20));
  EXPECT_THAT(Sheet(at("out/means.csv"), {"genotype"}).names("genotype"), Each("007"));
}

TEST_F(SeasonTest, OpensTheSurveysOfTheFirstRelease) {
  LYCO_NEEDS_DATA("../released/surveys");
  fs::copy(public_data("../released/surveys"), at("surveys"), fs::copy_options::recursive);
  const Exited exited = summarize();
  EXPECT_EQ(exited.status, 0);
  EXPECT_EQ(exited.err, "");
  EXPECT_THAT(season_means("count"), ElementsAre(41, 22));
}

TEST_F(SeasonTest, MeansAreAdjustedForMissingDates) {
  put_trial(5);
  const Exited exited = summarize();
  EXPECT_EQ(exited.err, "");
  EXPECT_THAT(exited.out, HasSubstr("The genotypes differ"));
  EXPECT_THAT(season_means("count"), ElementsAre(53, 59, 63, 69));
  EXPECT_THAT(season_means("count_per_plant"), ElementsAre(13.25, 14.75, 15.75, 17.25));
  EXPECT_THAT(read_file(at("out/means.csv")),
              testing::StartsWith("genotype,trait,date,mean,se,plots"));
  EXPECT_EQ(Sheet(at("out/season.xlsx"), {"trait", "mean"}).numbers("se"),
            column("means.csv", "se"));

  put_trial(0);
  EXPECT_THAT(summarize().out, HasSubstr("The genotypes do not differ"));
}

TEST_F(SeasonTest, UnequalPlotsAreRankedByTheMetre) {
  put_survey("a", "1,2024-06-01,1,30,1,3,3,3000\n2,2024-06-01,1,20,1,2,2,1000\n", ",length_mm");
  EXPECT_THAT(summarize().out, HasSubstr("Ripe kg per metre"));
  EXPECT_THAT(season_means("count_per_m"), ElementsAre(10, 20));
}

TEST_F(SeasonTest, HarvestComparesInstants) {
  // The same three nights in Japan. The picking is seven hours before the second.
  const auto factor_with = [&](const char* clock, const char* picked, const char* options = "") {
    put_stock(1, 6, 10, clock);
    put_stock(2, 2, 10, clock);
    put_stock(3, 2, 10, clock);
    put("sheet.csv", fmt::format("plot,date,kg\n001,2024-06-02{},4\n", picked));
    const Exited exited =
        run_lyco(at(""), fmt::format("harvest surveys --sheet sheet.csv {}", options));
    return exited.out + exited.err;
  };
  for (const char* clock : {"22:00", "22:00+09:00", "13:00Z"})
    EXPECT_THAT(factor_with(clock, "T15:00+09:00"), HasSubstr("--weight-factor 1 ")) << clock;
  EXPECT_THAT(factor_with("13:00Z", "T06:00Z"), HasSubstr("--weight-factor 1 "));
  EXPECT_THAT(factor_with("22:00+09:00", "T06:00Z"), HasSubstr("--weight-factor 1 "));
  for (const char* picked : {"", "T15:00"}) {
    EXPECT_THAT(factor_with("13:00Z", picked), HasSubstr("give the greenhouse's --utc-offset"));
    EXPECT_THAT(factor_with("13:00Z", picked, "--utc-offset 9"), HasSubstr("--weight-factor 1 "));
  }
}

TEST_F(SeasonTest, HarvestCountsAPastedSheetOnce) {
  put_stock(1, 6);
  put_stock(2, 2);
  EXPECT_THAT(harvest({{2, 5}, {2, 5}}).err, HasSubstr("identical: line 6 to line 2"));
  EXPECT_NEAR(factor(), 1.25, 1e-9);
  put("sheet.csv", "plot,date,kg\n001,2024-06-02,2\n001,2024-06-02,2\n001,2024-06-02,1\n");
  const Exited crates = run_lyco(at(""), "harvest surveys --sheet sheet.csv");
  EXPECT_THAT(crates.err, HasSubstr("line 3 to line 2. They are added up"));
  EXPECT_THAT(crates.out, HasSubstr("--weight-factor 1.25 "));
}

TEST_F(SeasonTest, HarvestReadsDatesAndTotalsAsSpreadsheetsSaveThem) {
  LYCO_NEEDS_DATA("../cases/tables/two-digit-years");
  fs::copy(public_data("../cases/tables/two-digit-years"), at(""), fs::copy_options::recursive);
  put("serial.csv", "plot,date,kg\nP1,45456,3.6\nP2,45456,3\n");
  for (const char* name : {"iso", "us", "month", "german", "total", "serial"}) {
    const Exited exited = run_lyco(at(""), fmt::format("harvest surveys --sheet {}.csv", name));
    EXPECT_THAT(exited.out, HasSubstr("--weight-factor 1.2 ")) << name;
    EXPECT_EQ(exited.err, "");
  }
}

TEST_F(SeasonTest, HarvestWorksFromWeeklyVisits) {
  // From the 8th, 1 kg ripens a day, and the surveys see 80%. Each visit is just before a picking.
  put_stock(1, 0, 10, "");
  put_stock(8, 0, 10, "");
  for (const int day : {15, 22, 29}) put_stock(day, 0.8 * 7, 10, "");
  const Exited exited = harvest({{15, 7}, {22, 7}, {29, 7}}, "--same-day after");
  EXPECT_THAT(exited.out, HasSubstr("if each picking took all"));
  EXPECT_THAT(exited.err, Not(HasSubstr("warning")));
  EXPECT_NEAR(factor(), 1.25, 1e-9);

  // With a second picking in each week.
  for (const int day : {15, 22, 29}) put_stock(day, 0.8 * 4, 10, "");
  harvest({{11, 3}, {15, 4}, {18, 3}, {22, 4}, {25, 3}}, "--same-day after");
  EXPECT_NEAR(factor(), 1.25, 1e-9);

  // Visits just after a picking cannot tell.
  for (const int day : {1, 8, 15, 22, 29}) put_stock(day, 0, 40 - day, "");
  EXPECT_THAT(harvest({{15, 7}, {22, 7}}, "--same-day before").out,
              HasSubstr("Survey every week just before a picking"));
}

TEST_F(SeasonTest, HarvestAddsWhatRipenedInBetween) {
  // 1 kg ripens a day, and the surveys see 80% of everything.
  put_stock(1, 0.8 * 2);
  put_stock(2, 0.8 * 3);
  put_stock(5, 0.8 * 1);
  const Exited exited = harvest({{3, 3}, {4, 1.5}, {4, 0.5}, {9, 1}});
  EXPECT_EQ(exited.status, 0);
  EXPECT_THAT(exited.out, HasSubstr("--weight-factor 1.25 "));
  EXPECT_THAT(exited.err, HasSubstr("4 lines"));
  EXPECT_THAT(column("harvest.csv", "held_out_kg"), ElementsAre(5, 10, 15, 20));
  EXPECT_THAT(column("scores.csv", "bias_percent"), ElementsAre(-20, 0, -20, 0));
  EXPECT_THAT(column("scores.csv", "rank_correlation"), Each(1));
}

TEST_F(SeasonTest, HarvestBoundsRipeningByTheUnripeWeightThatWent) {
  put_stock(1, 3, 10);
  put_stock(8, 3, 6);
  EXPECT_THAT(harvest({{4, 4}}).out, HasSubstr("--weight-factor is at most 1. "));

  // Surveys on successive nights then count alone.
  put_stock(9, 1, 6);
  EXPECT_THAT(harvest({{4, 4}, {9, 3}}).out, HasSubstr("survey with --weight-factor 1.5 "));
}

TEST_F(SeasonTest, HarvestUndoesTheSurveysFactors) {
  put_stock(1, 4, 10, "22:00", 1.5);
  put_stock(2, 2, 10, "22:00", 1.1);
  harvest({{2, 3}});
  EXPECT_NEAR(factor(), 1.5, 1e-9);
  EXPECT_THAT(column("scores.csv", "error_percent"), Each(DoubleNear(0, 1e-9)));
}

TEST_F(SeasonTest, HarvestOnASurveysDayGoesByTheClockOrAsks) {
  put_stock(1, 6);
  put_stock(3, 1);
  const auto stock_before = [&](const std::string& clock, const std::string& options) {
    put_stock(2, 4, 10, clock);
    harvest({{2, 3}}, options);
    return column("harvest.csv", "ripe_before_kg").front();
  };
  put_stock(2, 4, 10, "");
  EXPECT_THAT(harvest({{2, 3}}).err,
              HasSubstr("sheet.csv: line 2: this plot was picked and surveyed on 2024-06-02"));
  EXPECT_EQ(stock_before("22:00", ""), 6);
  EXPECT_EQ(stock_before("02:00", ""), 4);
  EXPECT_EQ(stock_before("", "--same-day before"), 6);
  EXPECT_EQ(stock_before("11:00", "--same-day after"), 4);
}

TEST_F(SeasonTest, HarvestHoldsAPlotOutAndPassesOverWhatIsUnknown) {
  put_survey("1", "a,2024-06-01,1,9,3,5,5\nb,2024-06-01,1,9,3,5,5\nc,2024-06-01,1,9,3,5,5\n");
  put_survey("2", "a,2024-06-02,1,9,3,4,4\nb,2024-06-02,0,NA,NA,NA,NA\nc,2024-06-02,1,9,3,1,1\n");
  put_survey("3", "b,2024-06-03,1,9,3,3,3\n");
  put("sheet.csv",
      "plot,date,kg\na,2024-06-02,3\nb,2024-06-02,1\nb,2024-06-03,1\nc,2024-06-02,NA\n"
      "c,2024-06-02,1\n");
  const Exited exited =
      run_lyco(at(""), "harvest surveys --sheet sheet.csv --out out --same-day before");
  EXPECT_EQ(exited.status, 3);
  EXPECT_THAT(exited.err, HasSubstr("1 plot: c"));
  EXPECT_THAT(column("harvest.csv", "held_out_kg"), ElementsAre(1, 6));
  EXPECT_NEAR(factor(), 5.0 / 3, 1e-9);
}

TEST_F(SeasonTest, HarvestRefusesWhatGivesNoFactor) {
  put_stock(1, 2);
  EXPECT_THAT(harvest({{2, 1}}).err, HasSubstr("no weighed harvest lies between"));
  put_stock(3, 2.5);
  EXPECT_THAT(harvest({{2, 1}}).err, HasSubstr("saw -5.0 kg of ripe fruit go"));
  put_stock(3, 1);
  EXPECT_THAT(harvest({{2, 1000}}).err, HasSubstr("unit"));
  EXPECT_THAT(harvest({{2, -1}}).err, HasSubstr("line 2, column Harvest (kg): is negative"));
}

TEST(RankCorrelation, SharesRanksAmongEquals) {
  EXPECT_NEAR(rank_correlation({1, 2, 3, 4, 5}, {5, 6, 7, 8, 7}).value_or(0), 8 / std::sqrt(95),
              1e-12);
  EXPECT_EQ(rank_correlation({1, 2, 3}, {90, 5, 1}), -1);
  EXPECT_EQ(rank_correlation({1, 2, 3}, {4, 4, 4}), std::nullopt);
}

TEST_F(SeasonTest, TheMeetingsPageRanksAndMapsTheTrial) {
  LYCO_NEEDS_BROWSER();
  put_trial(5);
  summarize();
  Browser browser(at("profile"));
  browser.open(at("out/report.html"));
  browser.click("#measures label:nth-child(3)");
  EXPECT_THAT(browser.text("#ranking tr:nth-child(2)"), testing::StartsWith("1.\u00A0G3\t69.0"));
  EXPECT_EQ(browser.value("document.querySelector('#ranking rect').textContent"),
            "70 to 75 mm: 9 fruit");
  EXPECT_EQ(browser.text("#repeat li"), "4: dark");
  EXPECT_EQ(browser.value("byId('map-axes').textContent"), "Block 1Block 2Block 3");
  browser.click("#map-plots rect:nth-child(4)");
  EXPECT_EQ(browser.text("#plot-about"), "Plot 0 · G0 · Fruit: 50.0");
  EXPECT_THAT(browser.exceptions, IsEmpty());
}

TEST_F(SeasonTest, ThePagesAnswerTheMouse) {
  LYCO_NEEDS_BROWSER();
  put_stock(1, 4);
  put_stock(3, 1);
  harvest({{2, 3}});
  run_lyco(at(""), "summarize surveys --out season");
  Browser browser(at("profile"));
  browser.open(at("season/report.html"));
  browser.click("#groups th:nth-child(4) button");
  EXPECT_EQ(browser.text("#groups tbody tr"), "004\t1\t2\t10.00\t16.00\t4.00");
  browser.click("#groups td input");
  EXPECT_EQ(browser.value(
                "[...document.querySelectorAll('.front text')].map((name) => name.textContent)"),
            Json({"003", "002", "001"}));

  browser.open(at("out/report.html"));
  browser.click("#plots th:nth-child(3) button");
  EXPECT_THAT(browser.text("#plots tbody tr"), HasSubstr("004\t1\t12.00\t12.00\t12.00"));
  EXPECT_THAT(browser.exceptions, IsEmpty());
}

}  // namespace
}  // namespace lyco

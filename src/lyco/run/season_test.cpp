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
  EXPECT_THAT(run_lyco(at(""), "summarize . --out out").err,
              HasSubstr("holds a survey's plots.csv"));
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

TEST_F(SeasonTest, ThePagesAnswerTheMouse) {
  LYCO_NEEDS_BROWSER();
  put_stock(1, 4);
  put_stock(3, 1);
  harvest({{2, 3}});
  run_lyco(at(""), "summarize surveys --out season");
  Browser browser(at("profile"));
  browser.open(at("season/report.html"));
  browser.click("#measures label:nth-child(4)");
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

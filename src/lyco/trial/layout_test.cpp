#include "lyco/trial/layout.h"

#include "lyco/testing/support.h"
#include "lyco/trial/names.h"
#include "lyco/trial/plot_index.h"

namespace lyco {
namespace {

class LayoutTest : public FolderTest {
 protected:
  Layout read(const std::string& lines, const std::vector<std::string>& rows = {"1", "2"}) {
    return read_layout(put("layout.csv", "plot,row,start_mm,end_mm,genotype\n" + lines), rows,
                       progress);
  }
};

TEST_F(LayoutTest, JoinsAPlotsLinesAndCarriesFurtherColumns) {
  const Layout layout = read("007,1,0,1000,\nb,1,2000,1000,=x\n007,2,0,500,\"Cœur; \"\"F1\"\"\"\n");
  EXPECT_THAT(layout.carried_columns, ElementsAre("genotype"));
  ASSERT_EQ(layout.plots.size(), 2);
  EXPECT_EQ(layout.plots[0].name, "007");
  EXPECT_EQ(layout.plots[0].parts.size(), 2);
  EXPECT_THAT(layout.plots[0].carried, ElementsAre("Cœur; \"F1\""));
  EXPECT_EQ(layout.plots[1].parts[0].start_mm, 1000);
  EXPECT_THAT(progress.warnings, IsEmpty());
}

TEST_F(LayoutTest, RefusesWhatCannotBeALayout) {
  EXPECT_THAT([&] { read("a,1,0,1000\nb,2,0,1000\nc,01,900,2000\n"); },
              FailsWith("line 4: plot c overlaps plot a of line 2", "row 1 from 900 to 1000"));
  EXPECT_THAT([&] { read("a,1,0,1000,x\na,2,0,1000,y\n"); }, FailsWith("line 3", "genotype \"y\""));
  EXPECT_THAT([&] { read("a,1,0,2.5\nb,1,2.5,5\n"); }, FailsWith("millimetres"));
  EXPECT_THAT([&] { read("a,1,0,2500\nb,2,0,2.5\n"); }, FailsWith("line 3", "metres"));
  EXPECT_THAT([&] { read("a,1,500,500\n"); }, FailsWith("line 2", "length"));
  EXPECT_THAT([&] { read("a,north,0,1000\n"); }, FailsWith("rows north", "run has 1, 2"));
}

TEST_F(LayoutTest, TakesOnTheRunsRowNamesAndSaysSo) {
  const Layout layout = read("a,R02,0,1000\nb,9,0,1000\n");
  EXPECT_EQ(layout.plots[0].parts[0].row, "2");
  EXPECT_THAT(progress.warnings,
              ElementsAre(HasSubstr("R02 as 2"), HasSubstr("no plots in the run's row 1"),
                          HasSubstr("no frames of row 9")));
}

TEST_F(LayoutTest, NamesTheColumnThatItLacks) {
  const auto with = [&](const std::string& text) {
    return [=, this] { read_layout(put("l.csv", text), {}, progress); };
  };
  EXPECT_THAT(with("plot,start_marker\na,1\n"), FailsWith("lacks end_marker"));
  EXPECT_THAT(with("plot,row,start (m),end (m)\na,1,0,2\n"), FailsWith("lacks start_mm"));
}

TEST_F(LayoutTest, RefusesAMarkerAtTwoPlaces) {
  const auto with = [&](const std::string& lines) {
    return [=, this] {
      read_layout(put("l.csv", "plot,start_marker,end_marker,row\n" + lines), {}, progress);
    };
  };
  EXPECT_NO_THROW(with("a,0,2,1\nb,3,2,01\nc,4,5,2\n")());
  EXPECT_THAT(with("a,1,2\nb,2,3\nc,2,4\n"), FailsWith("line 4", "plot c uses marker 2", "line 2"));
  EXPECT_THAT(with("a,1,2\nb,2,1\n"), FailsWith("plot b uses marker 1"));
  EXPECT_THAT(with("a,1,2\nb,3,4\nc,2,3\nd,4,1\n"), FailsWith("plot d uses marker 1"));
  EXPECT_THAT(with("a,1,2,1\nb,2,3,2\n"), FailsWith("plot b uses marker 2"));
  EXPECT_THAT(with("a,1,1\n"), FailsWith("starts and ends at marker 1"));
  EXPECT_THAT(with("a,1,2320\n"), FailsWith("end_marker", "0 to 2319"));
}

TEST_F(LayoutTest, AFieldBookFileIsALayoutByNames) {
  Layout layout =
      read_layout(put("f.csv", "plot_id,row,plot\nT_1,1,101\nT_2,2,201\n"), {"x"}, progress);
  EXPECT_EQ(layout.extent, Extent::kNames);
  EXPECT_EQ(layout.plots[1].name, "201");
  EXPECT_EQ(layout.plots[1].id, "T_2");
  EXPECT_THAT([&] { require_stretches(layout, "f.csv"); }, FailsWith("f.csv", "start_mm"));
  for (const char* text :
       {"plot_id,row,plot\nT_1,1,1\nT_2,2,1\n", "unique_id,row\nT_1,1\nT_2,2\n"}) {
    layout = read_layout(put("f.csv", text), {}, progress);
    EXPECT_EQ(layout.plots.at(1).name, "T_2");
  }
}

TEST(Names, AreTheSameInAnyWidthCaseAndPadding) {
  EXPECT_TRUE(same_name("０１２", "12.0"));
  EXPECT_TRUE(same_name("Ｌｅｆｔ", "left"));
  EXPECT_FALSE(same_name("-1", "1"));
  EXPECT_FALSE(same_name("東", "西"));
  EXPECT_EQ(NameMatcher({"2", "12"}, "row").match("Ｒ１２"), "12");
}

TEST(NameMatcher, MatchesOnlyWhatIsCertain) {
  const NameMatcher matcher({"2", "02", "10", "A-1", "1.1", "11"}, "row");
  EXPECT_EQ(matcher.match("02"), "02");
  EXPECT_EQ(matcher.match("R2"), std::nullopt);
  EXPECT_EQ(matcher.match("Row 010"), "10");
  EXPECT_EQ(matcher.match("10.0"), "10");
  EXPECT_EQ(matcher.match("a01"), "A-1");
  EXPECT_EQ(matcher.match("1-1"), "1.1");
  EXPECT_EQ(matcher.match("1"), std::nullopt);
  EXPECT_EQ(matcher.match("B1"), std::nullopt);
}

TEST(PlotIndex, PutsEveryPlaceInThePlotThatHoldsItAndAnEdgeInOne) {
  Random random{3};
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Plot> plots(6);
    std::map<int, std::optional<int>> expected;
    int at = -20;
    for (int part = 0; part < 10; ++part) {
      at += random.index(2) * random.index(4);
      const int end = at + 1 + random.index(5);
      const int plot = random.index(plots.size());
      plots[plot].parts.push_back({"1", 1.0 * at, 1.0 * end});
      for (int x = at; x <= end; ++x) expected[x] = plot;
      at = end;
    }
    const PlotIndex index(plots);
    for (int x = -25; x < at + 5; ++x) EXPECT_EQ(index.plot_at("1", x), expected[x]) << x;
    EXPECT_EQ(index.plot_at("2", 0), std::nullopt);
  }
}

}  // namespace
}  // namespace lyco

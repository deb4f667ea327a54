#include "lyco/trial/placing.h"

#include "lyco/testing/support.h"
#include "lyco/trial/named_plots.h"
#include "lyco/trial/sums.h"

namespace lyco {
namespace {

class PlacingTest : public FolderTest {
 protected:
  /// Films a face that has a marker every metre, or none for a 0, and a fruit in every metre from
  /// before the first marker to after the last.
  void film(const std::string& face, const std::vector<int>& markers) {
    double x_mm = 0;
    counted.fruit.push_back({.row = face, .x_mm = -500});
    for (const int marker : markers) {
      if (marker != 0) counted.markers.push_back({marker, face, "", x_mm});
      counted.fruit.push_back({.row = face, .x_mm = x_mm + 500});
      x_mm += 1000;
    }
    counted.frames.push_back({.name = face, .row = face, .start_mm = -1000, .end_mm = x_mm});
  }

  /// Each plot's count, or else its problem.
  std::vector<std::string> outcomes(const std::string& layout = kTwoRows) {
    warnings.clear();
    placed = place_plots(read_layout(put("layout.csv", layout), {}, progress), counted, warnings);
    std::vector<std::string> all;
    for (const PlotSum& sum : sum_plots(counted, placed.layout, {}).plots) {
      all.push_back(sum.whole.count ? std::to_string(*sum.whole.count) : sum.problem);
    }
    return all;
  }

  static constexpr const char* kTwoRows =
      "plot,start_marker,end_marker\na,1,2\nb,3,2\nc,3,4\nd,8,9\n";
  CountedRows counted{.classes = {{"tomato"}}};
  std::vector<std::string> warnings;
  Placing placed;
};

TEST_F(PlacingTest, FacesAreSummedInEitherDirectionAndFruitBeyondAreInNoPlot) {
  film("there", {1, 2, 3, 4});
  film("back", {4, 3, 2, 1});
  film("other", {9, 0, 0, 8});
  EXPECT_THAT(outcomes(), ElementsAre("2", "2", "2", "3"));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(PlacingTest, ARowMayBeFilmedInPieces) {
  film("first", {1, 2, 3});
  film("rest", {3, 4});
  EXPECT_THAT(outcomes(), ElementsAre("1", "1", "1", "markers 8 and 9 were not found"));
}

TEST_F(PlacingTest, AMarkerThatOneFaceLacksLosesItsPlots) {
  film("there", {1, 2, 3, 4});
  film("back", {0, 3, 2, 1});
  film("other", {8, 0});
  EXPECT_THAT(outcomes(),
              ElementsAre("2", "2", "marker 4 was not found in back", "marker 9 was not found"));
}

TEST_F(PlacingTest, AStrayMarkerOfAnotherRowChangesNothing) {
  film("one", {1, 2, 3, 4});
  film("two", {8, 9});
  counted.markers.push_back({1, "two", "", 100});
  counted.markers.push_back({3, "two", "", 900});
  counted.markers.push_back({77, "two", "", 1900});
  EXPECT_THAT(outcomes(), ElementsAre("1", "1", "1", "1"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Marker 77")));
}

TEST_F(PlacingTest, MarkersTwiceOrOutOfOrderAreNamed) {
  film("one", {1, 3, 2, 4});
  film("two", {8, 9, 8});
  EXPECT_THAT(outcomes(),
              ElementsAre(HasSubstr("1 and 2 overlap"), HasSubstr("2 and 3 overlap"),
                          HasSubstr("3 and 4 overlap"), "marker 8 hangs at two places in two"));
}

TEST_F(PlacingTest, AFaceFilmedTwiceCountsFromTheLaterVideo) {
  film("x", {8, 0, 9});
  film("y", {9, 8});
  film("z", {8, 9});
  EXPECT_EQ(outcomes().back(), "2");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Left out: x.")));
  for (const CountedFruit& fruit : counted.fruit)
    EXPECT_EQ(placed.is_repeat(fruit), fruit.row == "x");

  counted.doubts.push_back({"z", 400, 600, "a cut"});
  EXPECT_EQ(outcomes().back(), "3");
}

TEST_F(PlacingTest, FilmingAgainMendsAMarkerThatWasHidden) {
  film("there", {1, 2, 3, 4});
  film("back", {4, 3, 0, 1});
  film("back again", {3, 2, 1});
  EXPECT_THAT(outcomes(), ElementsAre("2", "2", "2", HasSubstr("8 and 9")));
}

TEST_F(PlacingTest, AMarkerMayShowBeforeAndAfterACut) {
  film("cut", {1, 2, 0, 2, 3, 0, 2, 3, 4});
  counted.doubts = {{"cut", 1500, 2500, "a cut"}, {"cut", 4500, 5500, "a cut"}};
  EXPECT_THAT(outcomes(), ElementsAre("1", "1", "1", HasSubstr("8 and 9")));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("a part of cut")));
}

TEST_F(PlacingTest, HiddenMarkersLoseTheirOwnPlotsAndNoOthers) {
  constexpr int kPlots = 12;
  std::string layout = "plot,start_marker,end_marker\n";
  for (int i = 1; i <= kPlots; ++i) layout += fmt::format("p{0},{0},{1}\n", i, i + 1);
  Random random{4};
  for (int trial = 0; trial < 100; ++trial) {
    counted = {.classes = counted.classes};
    std::vector<int> there;
    std::vector<int> back;
    for (int marker = 1; marker <= kPlots + 1; ++marker) {
      for (auto* face : {&there, &back}) face->push_back(random.chance(0.1) ? 0 : marker);
    }
    film("there", there);
    film("back", {back.rbegin(), back.rend()});
    for (int i = 0; const std::string& outcome : outcomes(layout)) {
      const bool whole = there[i] * there[i + 1] * back[i] * back[i + 1] != 0;
      EXPECT_THAT(outcome, testing::MatchesRegex(whole ? "2" : ".*marker.*")) << trial << " " << i;
      ++i;
    }
  }
}

TEST_F(PlacingTest, FilesArePlacedByName) {
  for (const char* file : {"P01_left", "p1 right", "P2/IMG_0003", "IMG_0003"}) film(file, {0});
  EXPECT_THAT(outcomes("plot\nP1\nP2\nP3\n"), ElementsAre("4", "2", "no file is named after it"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("neighbours' fruit"), HasSubstr(": IMG_0003."),
                                    HasSubstr("plot P1.")));
  EXPECT_THAT([&] { outcomes("plot\nnorth\n"); }, FailsWith("P01_left", "north"));
}

TEST(MatchToPlots, KnowsFieldBooksNamesAndGuessesNothing) {
  const Layout layout{
      .plots = {{.name = "1", .id = "T_0101"}, {.name = "2", .id = "T_0101_2"}, {.name = "12"}}};
  const std::map<std::string, std::size_t> known{
      {"photo/T_0101_photo_2_2026-06-01-09-30-12", 0},
      {"photo/T_0101_2_photo_1_2026-06-01 09_30_12.123", 1},
      {"whole_plant/whole_plant_T_0101_2026-06-01 09_30_12.123", 0},
      {"Plot 12", 2},
      {"12/1", 2},
      {"2/1", 1}};
  std::vector<std::string> files{"IMG_0012", "120", "2026-06-12", "1/12"};
  for (const auto& [file, plot] : known) files.push_back(file);
  EXPECT_EQ(match_to_plots(files, layout), known);
}

}  // namespace
}  // namespace lyco

#include <map>

#include "lyco/io/files.h"
#include "lyco/io/table/sheet.h"
#include "lyco/testing/support.h"

// From simulated videos and photos to their truth.

namespace lyco {
namespace {

class PhoneTest : public FolderTest {
 protected:
  struct Yield {
    double count = 0;
    double kg = 0;
  };

  Exited lyco(const std::string& arguments) const { return run_lyco(at(""), arguments); }

  std::vector<std::string> column(const fs::path& table, const std::string& name) const {
    return Sheet(at(table), {name}).texts(name);
  }

  /// Of the visible fruit, by plot.
  std::map<std::string, Yield> truth() const {
    const auto of = [&](const char* name) { return column("run/truth/fruit.csv", name); };
    const auto [plots, visible, grams] = std::tuple(of("plot"), of("visible"), of("weight_g"));
    std::map<std::string, Yield> yields;
    for (std::size_t i = 0; i < plots.size(); ++i) {
      if (visible[i] != "1") continue;
      ++yields[plots[i]].count;
      yields[plots[i]].kg += std::stod(grams[i]) / 1000;
    }
    return yields;
  }

  /// Surveys a trolley's pictures as if they were photos of the plot P1.
  Exited survey_photos(const std::string& way) const {
    lyco("simulate --out run --seed 3 --cameras 0930 --missed 0 --false-rate 0 " + way);
    fs::create_directory(at("photos"));
    fs::rename(at("run/color"), at("photos/Plot1"));
    std::string masks = read_file(at("run/truth/near.json"));
    for (std::size_t i = masks.find("color/"); i != std::string::npos; i = masks.find("color/", i))
      masks.replace(i, 5, "Plot1");
    put("masks.json", masks);
    put("names.csv", "plot\nP1\n");
    return lyco("survey photos --plots names.csv --detections masks.json --out out");
  }
};

TEST_F(PhoneTest, MarkersGiveEachPlotItsCountAndWeightThoughBothFacesWereFilmedTwice) {
  lyco(
      "simulate --out run --seed 2 --format video --markers --faces both --passes 2 --length 1.6 "
      "--plot-length 0.8 --step 50 --size 640x360");
  const Exited survey = lyco(
      "survey run/videos --plots run/layout.csv --detections run/truth/detections.json --out out");
  ASSERT_EQ(survey.status, 0) << survey.err;
  EXPECT_THAT(survey.err, HasSubstr("filmed twice is counted once"));
  const auto plots = column("out/plots.csv", "plot");
  ASSERT_THAT(plots, ElementsAre("P1", "P2"));
  double total = 0;
  for (std::size_t i = 0; i < plots.size(); ++i) {
    const auto [count, kg] = truth().at(plots[i]);
    EXPECT_NEAR(std::stod(column("out/plots.csv", "count")[i]), count, 0.1 * count);
    EXPECT_NEAR(std::stod(column("out/plots.csv", "weight_kg")[i]), kg, 0.15 * kg);
    total += count;
  }
  EXPECT_NEAR(static_cast<double>(column("out/fruit.csv", "fruit").size()), total, 0.1 * total);

  put("stretches.csv", "plot,row,start_mm,end_mm\nP1,row1_left,0,1000\n");
  put("row1_left.mp4", "");
  EXPECT_THAT(lyco("survey row1_left.mp4 --plots stretches.csv --out out").err,
              HasSubstr("a video has no positions"));
}

TEST_F(PhoneTest, OverlappingPhotosOfAPlotCountAFruitOnce) {
  const Exited survey = survey_photos("--length 1 --step 100");
  ASSERT_EQ(survey.status, 0) << survey.err;
  EXPECT_THAT(survey.err, Not(HasSubstr("could not be joined")));
  const double count = truth().at("P1").count;
  EXPECT_NEAR(std::stod(column("out/plots.csv", "count").at(0)), count, 0.15 * count);
}

TEST_F(PhoneTest, PhotosThatDoNotOverlapAreAddedUp) {
  const Exited survey = survey_photos("--length 2 --step 900");
  ASSERT_EQ(survey.status, 0) << survey.err;
  EXPECT_THAT(survey.err, HasSubstr("could not be joined"));
  const auto sightings = static_cast<double>(column("out/sightings.csv", "image").size());
  EXPECT_GT(std::stod(column("out/plots.csv", "count").at(0)), 0.6 * sightings);

  put("names.csv", "plot\nnorth\n");
  EXPECT_THAT(lyco("survey photos --plots names.csv --out out").err,
              HasSubstr("no file is named after a plot"));
}

}  // namespace
}  // namespace lyco

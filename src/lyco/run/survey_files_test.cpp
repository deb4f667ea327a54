#include "lyco/run/survey_files.h"

#include "lyco/io/image/image_file.h"
#include "lyco/testing/browser.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

const std::string kMarkup = "</script><img src=x onerror=window.ran=1>";

/// Row 1 has plots 007 and =b with a frame each, and row 2 was not surveyed.
class PlotResultsTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    for (const int i : {0, 1}) {
      const std::string name = fmt::format("frame #{}.png", i);
      counted.frames.push_back({name,
                                put_image("run/" + name, plain_image({800, 600})),
                                std::nullopt,
                                {800, 600},
                                "1",
                                "east",
                                "low",
                                1000.0 * i,
                                1000.0 * (i + 1),
                                parse_time("2024-06-30T22:00")});
    }
    counted.fruit = {
        {"1", "east", 500, 600, 1000, 100, 1, true, 0.9F, "ok", {{0, {350, 250, 100, 100}}}},
        {"1",
         "east",
         1000,
         -600,
         1200,
         50,
         0,
         false,
         0.F,
         "ok",
         {{1, {0, 0, 50, 50}}, {0, {750, 0, 50, 50}}}},
        {"1", "east", 1500, {}, 900, {}, 1, true, {}, "unsized", {{1, {300, 300, 50, 50}}}},
        {"1", "east", 2100, 600, 900, {}, 0, {}, {}, "unsized", {{1, {700, 300, 50, 50}}}}};
    counted.fruit[0].hue_deg = 40;
    counted.fruit[0].confidence = 0.9;
    counted.fruit[0].diameter_error_mm = 2.5;
    counted.fruit[1].hue_deg = 120;
  }

  PlotSums write() {
    OutputFolder folder(at("out"), "survey", survey_file_names());
    const SurveyResult result{.counted = counted, .sums = sum_plots(counted, layout, {})};
    write_survey_files(result, {}, "", folder);
    folder.publish(Json::object());
    return result.sums;
  }

  CountedRows counted{.classes = {{"green"}, {"red", true}}};
  Layout layout{{"genotype", "Date"},
                {{"007", {{"1", 0, 1000}}, {"Cœur; \"F1\"", "1"}},
                 {"=b", {{"1", 1000, 2000}}, {kMarkup, "2"}},
                 {"c", {{"2", 0, 2000}}, {"", "3"}}}};
};

TEST_F(PlotResultsTest, WritesTheTables) {
  EXPECT_EQ(write().without_count(), 1);
  EXPECT_THAT(doubts_about(counted, write(), {}), ElementsAre(HasSubstr("plot c")));
  EXPECT_EQ(
      read_file(at("out/plots.csv")),
      "plot,row,date,coverage,count,ripe,unripe,weight_kg,ripe_weight_kg,genotype,layout_Date,"
      "median_diameter_mm,mean_weight_g,sized,count_green,count_red,length_mm,faces,weight_factor,"
      "time,height_coverage,problem\n"
      "007,1,2024-06-30,1,1,1,0,0.5236,0.5236,\"Cœur; "
      "\"\"F1\"\"\",1,100,523.6,1,0,1,1000,1,1,2024-06-30T22:00:00,NA,\n"
      "'=b,1,2024-06-30,1,2,1,1,0.1309,0.0654," +
          kMarkup +
          ",2,50,65.4,1,1,1,1000,1,1,2024-06-30T22:00:00,NA,\n"
          "c,2,2024-06-30,0,NA,NA,NA,NA,NA,,3,NA,NA,NA,NA,NA,2000,0,1,NA,NA,row 2 was not "
          "surveyed\n");
  EXPECT_EQ(read_file(at("out/fruit.csv")),
            "fruit,row,plot,x_mm,y_mm,z_mm,diameter_mm,weight_g,class,ripe,views,side,red_fraction,"
            "ripe_by_colour,stage,quality,image,hue_deg,confidence,diameter_error_mm\n"
            "1,1,007,500,600,1000,100,523.6,red,1,1,east,0.9,1,red,ok,frame #0.png,40,0.9,2.5\n"
            "2,1,'=b,1000,-600,1200,50,65.45,green,0,2,east,0,0,green,ok,frame #1.png,120,1,NA\n"
            "3,1,'=b,1500,NA,900,NA,65.45,red,1,1,east,NA,NA,NA,unsized,frame #1.png,NA,1,NA\n"
            "4,1,NA,2100,600,900,NA,NA,green,NA,1,east,NA,NA,NA,unsized,frame #1.png,NA,1,NA\n");
  EXPECT_THAT(read_file(at("out/faces.csv")), HasSubstr("\n007,1,east,2024-06-30,1,1,1,0,"));
  EXPECT_EQ(read_image(at("out/pictures/000002.jpg")).size(), cv::Size(640, 480));
}

TEST_F(PlotResultsTest, WritesNoMillimetresWithoutAScale) {
  layout = {};
  counted.to_scale = false;
  for (CountedFruit& fruit : counted.fruit) fruit.diameter_mm.reset();
  write();
  EXPECT_THAT(read_file(at("out/fruit.csv")), HasSubstr("\n1,1,1,NA,NA,NA,NA,NA,red,"));
  EXPECT_THAT(read_file(at("out/plots.csv")), HasSubstr("\n1,1,2024-06-30,NA,4,2,1,NA,NA,"));
}

TEST_F(PlotResultsTest, TheReportAnswersMouseAndKeyboard) {
  LYCO_NEEDS_BROWSER();
  write();
  Browser browser(at("profile"));
  browser.open(at("out/report.html"));
  EXPECT_THAT(browser.text("#plot-about"), HasSubstr("Cœur; \"F1\""));
  EXPECT_THAT(browser.text("#repeat"), HasSubstr("c\t2\t0\tNo count: row 2 was not surveyed."));

  browser.click("#map-plots rect:nth-child(2)");
  EXPECT_EQ(browser.text("#plot-name"), "Plot =b");
  EXPECT_THAT(browser.text("#plot-about"), HasSubstr(kMarkup));
  EXPECT_EQ(browser.text("#pictures figcaption"), "frame #1.png: 2 fruit");
  browser.press("ArrowDown", 40);
  EXPECT_THAT(browser.text("#plot-figures"), HasSubstr("Plot\tNA\tNA"));

  const std::string colour = "getComputedStyle(document.querySelector('#map-plots rect')).fill";
  const Json by_count = browser.value(colour);
  browser.click("#measures label:nth-child(4)");
  EXPECT_EQ(browser.text("#highest"), "0.52");
  EXPECT_NE(browser.value(colour), by_count);

  browser.click("#plots th:nth-child(5) button");
  EXPECT_EQ(browser.text("#plots td"), "=b");
  browser.click("#plots tr:nth-child(2) .link");
  EXPECT_EQ(browser.text("#plot-name"), "Plot 007");

  const Json circle = browser.value("sideViews[0].circleOf(allFruit[2])");
  browser.click("canvas", {circle[0], circle[1]});
  EXPECT_THAT(browser.text("dialog[open]"), HasSubstr("Fruit 3: red, flagged unsized"));
  browser.press("Escape", 27);
  EXPECT_EQ(browser.text("#plot-name"), "Plot =b");

  // The frame itself, then its copy when the frames are gone, and then the rings alone.
  const std::string shown = "document.querySelector('dialog[open] image').getAttribute('href')";
  browser.click("#pictures button");
  EXPECT_EQ(browser.value(fmt::format(
                "Object.assign(new Image(), {{src: {}}}).decode().then(() => {})", shown, shown)),
            "../run/frame%20%231.png");
  fs::rename(at("out"), at("run/moved"));
  browser.open(at("run/moved/report.html"));
  browser.click("#pictures button");
  EXPECT_TRUE(browser.comes_true(shown + " === 'pictures/000001.jpg'"));
  fs::create_directories(at("mail/inbox"));
  fs::copy(at("run/moved/report.html"), at("mail/inbox"));
  browser.open(at("mail/inbox/report.html"));
  EXPECT_TRUE(browser.comes_true("byId('pictures').textContent.includes('not within reach')"));

  EXPECT_EQ(browser.value("'ran' in window"), false);
  EXPECT_THAT(browser.exceptions, IsEmpty());
}

}  // namespace
}  // namespace lyco

#include "lyco/measure/ripeness.h"

#include <opencv2/imgproc.hpp>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

TEST(Ripeness, RedMustExceedOnePointFourTimesGreenOnMostPixels) {
  cv::Mat image = plain_image({10, 10}, {140, 100, 0});
  image.colRange(0, 3) = cv::Scalar(141, 100, 255);
  EXPECT_FLOAT_EQ(red_fraction(image, box_mask(image.size(), {0, 0, 10, 10})), 0.3F);
  EXPECT_FALSE(ripe_by_colour(red_fraction(image, box_mask(image.size(), {0, 0, 6, 4}))));
  EXPECT_TRUE(ripe_by_colour(red_fraction(image, box_mask(image.size(), {0, 0, 5, 4}))));
}

TEST(Ripeness, OneColouredPixelIsNotGrey) {
  cv::Mat image = plain_image({10, 10}, {7, 7, 7});
  EXPECT_TRUE(is_grey(image));
  image.at<cv::Vec3b>(9, 9)[2] = 8;
  EXPECT_FALSE(is_grey(image));
}

TEST(Ripeness, IsReadFromClassNames) {
  for (const char* name :
       {"ripe", "fully_ripened", "fully-ripe", "redfruit", "Red tomato", "b_fully_ripened"}) {
    EXPECT_TRUE(names_ripe_fruit(name)) << name;
  }
  for (const char* name :
       {"unripe", "half_ripened", "semi-ripe", "greenfruit", "tomato", "not red"}) {
    EXPECT_FALSE(names_ripe_fruit(name)) << name;
  }
}

TEST(Ripeness, AClassIsAFruitUnlessItsLastNounSaysOtherwise) {
  for (const char* name : {"green", "fully_ripened", "class 0", "", "truss tomato", "budget",
                           "blossom_end_rot", "tomato with calyx", "fruit_on_plant"}) {
    EXPECT_TRUE(names_fruit(name)) << name;
  }
  for (const char* name : {"flower", "Flowers", "tomato_flower", "TomatoFlower2", "flower-open",
                           "tomatoflower", "leaves", "fruit truss", "STEM"}) {
    EXPECT_FALSE(names_fruit(name)) << name;
  }
  EXPECT_THAT(kinds_of({{"flower"}, {"green"}, {"leaf"}, {"red"}}), ElementsAre(1, 0, 3, 0));
}

TEST(Ripeness, HueIsThatOfOpenCvsLab) {
  Random random{1};
  for (int i = 0; i < 50; ++i) {
    const cv::Vec3b rgb(60 + random.index(196), random.index(256), random.index(40));
    const cv::Mat image = plain_image({30, 30}, rgb);
    cv::Mat_<cv::Vec3f> lab(1, 1, cv::Vec3f(rgb) / 255);
    cv::cvtColor(lab, lab, cv::COLOR_RGB2Lab);
    EXPECT_NEAR(hue_deg(image, box_mask(image.size(), {3, 4, 1 + 0.5 * i, 20})).value_or(0),
                cv::fastAtan2(lab(0)[2], lab(0)[1]), 1.5);
  }
  EXPECT_EQ(hue_deg(plain_image({9, 9}, {90, 90, 90}), box_mask({9, 9}, {0, 0, 9, 9})),
            std::nullopt);
}

TEST(Ripeness, StagesFollowTheHue) {
  std::vector<std::string> stages;
  for (const float hue : {125.F, 108.F, 93.F, 72.F, 52.F, 38.F, -10.F})
    stages.emplace_back(usda_stage(std::optional(hue)));
  EXPECT_THAT(stages,
              ElementsAre("green", "breaker", "turning", "pink", "light_red", "red", "red"));
  EXPECT_STREQ(usda_stage(std::nullopt), "");
}

TEST(Ripeness, UnderPinkLampsOnlyTheClassTells) {
  const cv::Mat image = plain_image({64, 64}, {190, 70, 150});
  const auto graded_by = [&](const char* ripe_by) {
    std::vector<Detection> fruit{{box_mask(image.size(), {10, 10, 20, 20})}};
    Grader({{"green"}, {"red", true}}, ripe_by).grade(image, fruit);
    return fruit[0];
  };
  EXPECT_EQ(graded_by("colour").ripe, std::nullopt);
  EXPECT_EQ(graded_by("class").ripe, false);
  EXPECT_EQ(graded_by("class").hue_deg, std::nullopt);
}

}  // namespace
}  // namespace lyco

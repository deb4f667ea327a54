#include "lyco/measure/ripeness.h"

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

}  // namespace
}  // namespace lyco

#include "lyco/report/colours.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// In CIELAB, to eyes whose `vision` mixes linear RGB.
cv::Vec3f seen_as(const cv::Vec3b& rgb, const cv::Matx33f& vision) {
  cv::Vec3f linear;
  cv::pow(cv::Vec3f(rgb) / 255, 2.2, linear);
  cv::Mat3f pixel(1, 1, vision * linear);
  cv::cvtColor(pixel, pixel, cv::COLOR_LRGB2Lab);
  return pixel(0);
}

TEST(Colours, ThoseThatShowTogetherStayApartForTheColourBlind) {
  // Normal sight, then protanopia, deuteranopia and tritanopia after Machado et al. 2009.
  const std::vector<cv::Matx33f> visions{
      cv::Matx33f::eye(),
      cv::Matx33d{0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052},
      cv::Matx33d{0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969},
      cv::Matx33d{1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304}};
  using namespace colour;
  for (const auto& together : {std::vector{kRipe, kUnripe, kTurning, kFruit, kFalse},
                               std::vector{kFruit, kMissed, kFalse}}) {
    for (const cv::Matx33f& vision : visions) {
      for (std::size_t i = 0; i < together.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j)
          EXPECT_GT(cv::norm(seen_as(together[i], vision) - seen_as(together[j], vision)), 25);
      }
    }
  }
}

TEST(Colours, AClassHasTheColourOfItsRipenessAndNoTwoAreAlike) {
  EXPECT_THAT(class_colours({{"red"}, {"half_ripened"}, {"Green"}}),
              ElementsAre(css_colour(colour::kRipe), css_colour(colour::kTurning),
                          css_colour(colour::kUnripe)));
  const auto colours = class_colours({{"b_green"}, {"l_green"}, {"a", true}, {"b"}, {"c"}});
  EXPECT_EQ(std::set(colours.begin(), colours.end()).size(), 5);
  EXPECT_EQ(colours[2], css_colour(colour::kRipe));
}

}  // namespace
}  // namespace lyco

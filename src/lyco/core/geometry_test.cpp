#include <opencv2/imgproc.hpp>

#include "lyco/core/text.h"
#include "lyco/core/trace.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

const cv::Size kSize(37, 23);

Mask fill(const Polygon& polygon, cv::Size size) { return fill_polygons({&polygon, 1}, size); }

TEST(Box, OverlapIsSymmetricAndBounded) {
  EXPECT_DOUBLE_EQ(iou(Box{0, 0, 2, 2}, Box{1, 1, 2, 2}), 1.0 / 7);
  EXPECT_EQ(iou(Box{0, 0, 2, 2}, Box{2, 0, 2, 2}), 0);
  EXPECT_EQ(iou(Box{}, Box{}), 0);
  Random random{1};
  const auto point = [&] { return cv::Point2d{random.uniform(-9, 9), random.uniform(-9, 9)}; };
  for (int round = 0; round < 500; ++round) {
    const Box a = Box::between(point(), point());
    const Box b = Box::between(point(), point());
    EXPECT_EQ(iou(a, b), iou(b, a));
    EXPECT_LE(iou(a, b), std::min(a.area(), b.area()) / std::max(a.area(), b.area()) + 1e-12);
    EXPECT_NEAR(iou(a, a), 1, 1e-9);
  }
}

TEST(Mask, AgreesWithItsPixels) {
  Random random{2};
  for (int round = 0; round < 300; ++round) {
    const Mask a = random_mask(kSize, random);
    const Mask b = random_mask(kSize, random);
    EXPECT_EQ(a.area(), cv::countNonZero(dense(a)));
    EXPECT_EQ(a.bounds(), cv::boundingRect(dense(a)));
    EXPECT_EQ(intersection_area(a, b), cv::countNonZero(dense(a) & dense(b)));
    EXPECT_EQ(unite(a, b), Mask::from_patch(kSize, dense(a) | dense(b)));
  }
}

TEST(Mask, CutsAPatchToTheImage) {
  const cv::Mat patch = cv::Mat::ones(10, 10, CV_8U);
  EXPECT_EQ(Mask::from_patch(kSize, patch, {-4, 20}).bounds(), cv::Rect(0, 20, 6, 3));
  EXPECT_TRUE(Mask::from_patch(kSize, patch, {50, 0}).empty());
}

TEST(Polygon, ASquareOfTenHasAHundredPixels) {
  const Mask mask = box_mask(kSize, {0, 0, 10, 10});
  EXPECT_EQ(mask.area(), 100);
  EXPECT_EQ(mask.bounds(), cv::Rect(0, 0, 10, 10));
}

TEST(Polygon, FillsThePixelsWhoseCentresAreInside) {
  Random random{3};
  for (int round = 0; round < 200; ++round) {
    Polygon polygon(3 + random.index(6));
    for (cv::Point2d& point : polygon) point = {random.uniform(-8, 45), random.uniform(-8, 31)};
    const std::vector<cv::Point2f> outline(polygon.begin(), polygon.end());
    const cv::Mat pixels = dense(fill(polygon, kSize));
    for (int i = 0; i < kSize.area(); ++i) {
      const cv::Point pixel(i % kSize.width, i / kSize.width);
      const double depth =
          cv::pointPolygonTest(outline, cv::Point2f(pixel) + cv::Point2f(0.5, 0.5), true);
      // COCO snaps vertices and edges to a fifth of a pixel.
      if (std::abs(depth) < 0.5) continue;
      ASSERT_EQ(pixels.at<uchar>(pixel) != 0, depth > 0) << "round " << round;
    }
  }
}

TEST(Polygon, FarVerticesCostNothing) {
  EXPECT_EQ(box_mask(kSize, {-1e6, -1e6, 2e6, 2e6}).area(), kSize.area());
}

TEST(Trace, GivesEveryPieceAndHoleBack) {
  Random random{4};
  for (int round = 0; round < 500; ++round) {
    const Mask mask = random_mask(kSize, random);
    const std::vector<Polygon> polygons = trace_polygons(mask);
    ASSERT_EQ(fill_polygons(polygons, kSize), mask) << "round " << round;
    if (mask.empty()) continue;
    ASSERT_EQ(fill(join_polygons(polygons), kSize), mask) << "round " << round;
  }
}

TEST(Trace, ASketchHasFewVerticesAndFitsClosely) {
  const Mask disc = fill_ellipse({10, 10, 100, 90}, {120, 120});
  const std::vector<Polygon> sketch = sketch_polygons(disc);
  ASSERT_EQ(sketch.size(), 1);
  EXPECT_LE(sketch[0].size(), 45);
  EXPECT_GT(iou(fill_polygons(sketch, {120, 120}), disc), 0.98);
}

TEST(Text, SortsFramesByNumber) {
  std::vector<std::string> names{"f10.jpg", "f9.jpg", "g1.jpg", "f9a.jpg", "f.jpg", "f100.jpg"};
  std::ranges::sort(names, natural_less);
  EXPECT_THAT(names, ElementsAre("f.jpg", "f9.jpg", "f9a.jpg", "f10.jpg", "f100.jpg", "g1.jpg"));
}

TEST(Text, NaturalOrderIsAStrictOrder) {
  Random random{5};
  const auto word = [&] {
    std::string text(random.index(5), ' ');
    for (char& c : text) c = std::string_view("019a.\xC3")[random.index(6)];
    return text;
  };
  for (int round = 0; round < 20'000; ++round) {
    const std::string a = word();
    const std::string b = word();
    const std::string c = word();
    ASSERT_EQ(natural_less(a, b) != natural_less(b, a), a != b) << a << " " << b;
    ASSERT_FALSE(natural_less(a, b) && natural_less(b, c) && !natural_less(a, c));
  }
}

TEST(Text, ParsesOnlyWholeFiniteNumbers) {
  EXPECT_EQ(parse_number(" 1.5e2\r"), 150);
  for (const char* text : {"", "1,5", "12px", "nan", "inf", "1e999"}) {
    EXPECT_FALSE(parse_number(text)) << text;
  }
}

}  // namespace
}  // namespace lyco

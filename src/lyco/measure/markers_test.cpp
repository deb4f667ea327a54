#include "lyco/measure/markers.h"

#include <functional>
#include <opencv2/core/affine.hpp>
#include <opencv2/imgproc.hpp>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

using TagCorners = std::array<cv::Point2f, 4>;

/// Hangs a tag before a 720p camera, turned by `tilt_deg` about some line in its own plane.
TagCorners hang_tag(cv::Mat& image, int id, double tilt_deg, Random& random) {
  constexpr int kCellPx = 16;
  const double about = random.uniform(0, 2 * CV_PI);
  const cv::Affine3d pose =
      cv::Affine3d(
          cv::Vec3d(std::cos(about), std::sin(about), 0) * (tilt_deg * CV_PI / 180),
          cv::Vec3d(random.uniform(-100, 100), random.uniform(-50, 50), random.uniform(450, 700))) *
      cv::Affine3d(cv::Vec3d(0, 0, random.uniform(0, 2 * CV_PI)));
  TagCorners corners{{{-40, -40}, {40, -40}, {40, 40}, {-40, 40}}};
  TagCorners on_sheet;
  TagCorners in_image;
  for (std::size_t i = 0; i < 4; ++i) {
    on_sheet.at(i) = (corners.at(i) / 10 + cv::Point2f(6, 6)) * kCellPx - cv::Point2f(0.5, 0.5);
    const cv::Point3d point = pose * cv::Point3d(corners.at(i).x, corners.at(i).y, 0);
    corners.at(i) = cv::Point2d(640, 360) + cv::Point2d(point.x, point.y) * (920 / point.z);
    in_image.at(i) = corners.at(i) - cv::Point2f(0.5, 0.5);
  }
  cv::Mat sheet;
  cv::copyMakeBorder(marker_cells(id), sheet, 2, 2, 2, 2, cv::BORDER_CONSTANT, 255);
  cv::resize(sheet * 0.7 + 30, sheet, {}, kCellPx, kCellPx, cv::INTER_NEAREST);
  cv::cvtColor(sheet, sheet, cv::COLOR_GRAY2RGB);
  cv::warpPerspective(sheet, image, cv::getPerspectiveTransform(on_sheet.data(), in_image.data()),
                      image.size(), cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
  return corners;
}

void expect_tags_found(double tilt_deg, double within_px,
                       const std::function<void(cv::Mat&, const TagCorners&)>& spoil) {
  Random random{5};
  const cv::Mat plants = draw_scene({1280, 720}, 20, random).image;
  cv::Mat noise(plants.size(), CV_8SC3);
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, 0, 2);
  for (int trial = 0; trial < 20; ++trial) {
    cv::Mat image = plants.clone();
    const int id = random.index(kMarkerCount);
    const TagCorners corners = hang_tag(image, id, tilt_deg, random);
    spoil(image, corners);
    cv::add(image, noise, image, {}, CV_8U);
    const std::vector<MarkerSighting> found = find_markers(image);
    EXPECT_THAT(found, ElementsAre(testing::Field(&MarkerSighting::id, id))) << trial;
    for (const MarkerSighting& tag : found) {
      for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_LT(cv::norm(tag.corners.at(i) - corners.at(i)), within_px) << trial;
      }
    }
  }
}

TEST(Markers, AreFoundTiltedBy45Degrees) {
  expect_tags_found(45, 0.3, [](cv::Mat& /*image*/, const TagCorners& /*tag*/) {});
}

TEST(Markers, AreFoundBlurredByAWalk) {
  // Half a metre a second for a sixtieth of a second, which is most of a cell.
  expect_tags_found(
      20, 1, [](cv::Mat& image, const TagCorners& /*tag*/) { cv::blur(image, image, {13, 3}); });
}

TEST(Markers, AreFoundBehindAThinStalk) {
  expect_tags_found(10, 1, [](cv::Mat& image, const TagCorners& tag) {
    const cv::Point2f side = (tag[0] + tag[1]) / 2;
    const cv::Point2f inwards = ((tag[2] + tag[3]) / 2 - side) / 2;
    cv::line(image, side - inwards, side + inwards, cv::Scalar(170, 200, 110), 4);
  });
}

TEST(Markers, AreFoundInDimLight) {
  expect_tags_found(20, 1, [](cv::Mat& image, const TagCorners& /*tag*/) { image *= 0.12; });
}

TEST(Markers, AreFoundInGlare) {
  expect_tags_found(20, 1, [](cv::Mat& image, const TagCorners& tag) {
    // A reflection lies over one corner, where it makes black lighter than mid-grey.
    cv::Mat_<cv::Vec3b> pixels = image;
    const double width = cv::norm(tag[0] - tag[2]) / 2;
    pixels.forEach([&](cv::Vec3b& pixel, const int* place) {
      const double off = cv::norm(cv::Point2f(cv::Point(place[1], place[0])) - tag[0]) / width;
      pixel += cv::Vec3b::all(cv::saturate_cast<uchar>(130 / (1 + off * off)));
    });
  });
}

TEST(Markers, AreNotFoundWhereThereAreNone) {
  Random random{1};
  EXPECT_THAT(find_markers(draw_scene({1280, 720}, 40, random).image), IsEmpty());
  EXPECT_THAT(find_markers(plain_image({2000, 1}, {0, 0, 0})), IsEmpty());
}

}  // namespace
}  // namespace lyco

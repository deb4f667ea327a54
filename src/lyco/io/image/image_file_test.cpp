#include "lyco/io/image/image_file.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

cv::Mat picture() {
  Random random{1};
  return draw_scene({120, 80}, 2, random).image;
}

double mean_difference(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() ? cv::norm(a, b, cv::NORM_L1) / static_cast<double>(3 * a.total())
                              : 255;
}

std::string encode(const cv::Mat& pixels, const char* extension) {
  std::vector<uchar> bytes;
  cv::imencode(extension, pixels, bytes);
  return {bytes.begin(), bytes.end()};
}

TEST(Image, EveryFormatGivesTheSamePixels) {
  const cv::Mat rgb = picture();
  cv::Mat bgr;
  cv::Mat alpha;
  cv::Mat deep;
  cv::cvtColor(rgb, bgr, cv::COLOR_RGB2BGR);
  cv::cvtColor(rgb, alpha, cv::COLOR_RGB2BGRA);
  bgr.convertTo(deep, CV_16U, 257);
  for (const char* extension : {".png", ".tif", ".webp", ".bmp"}) {
    EXPECT_EQ(mean_difference(decode_image(encode(bgr, extension)), rgb), 0) << extension;
    EXPECT_EQ(mean_difference(decode_image(encode(alpha, extension)), rgb), 0) << extension;
  }
  for (const char* extension : {".png", ".tif"}) {
    EXPECT_EQ(mean_difference(decode_image(encode(deep, extension)), rgb), 0) << extension;
  }
  EXPECT_LT(mean_difference(decode_image(encode(bgr, ".jpg")), rgb), 4);
}

TEST(Image, AllEightOrientationsComeUpright) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string bytes = turned_jpeg(picture(), orientation);
    EXPECT_LT(mean_difference(decode_image(bytes), picture()), 5) << orientation;
    EXPECT_EQ(image_size(bytes), picture().size()) << orientation;
  }
}

TEST(Image, RealOrientedPhotosAgree) {
  LYCO_NEEDS_DATA("formats/exif");
  const cv::Mat upright = read_image(public_data("formats/exif/Landscape_1.jpg"));
  for (int i = 2; i <= 8; ++i) {
    EXPECT_LT(
        mean_difference(read_image(public_data(fmt::format("formats/exif/Landscape_{}.jpg", i))),
                        upright),
        6)
        << i;
  }
}

TEST(Image, ACutOffFileIsRefused) {
  for (const char* extension : {".jpg", ".png", ".tif", ".webp", ".bmp"}) {
    const std::string bytes = encode(picture(), extension);
    EXPECT_THAT([&] { decode_image(bytes.substr(0, bytes.size() * 3 / 4)); }, FailsWith("damaged"))
        << extension;
  }
  EXPECT_THAT([] { decode_image(""); }, FailsWith("empty"));
}

TEST(Image, StrayBytesInAWholeJpegAreHarmless) {
  const std::string clean = encode(picture(), ".jpg");
  std::string padded = clean + "trailer";
  padded.insert(padded.find("\xFF\xDB"), "xx");
  EXPECT_EQ(mean_difference(decode_image(padded), decode_image(clean)), 0);
}

TEST(Image, AHugeSizeIsRefusedFromTheHeader) {
  std::string jpeg = encode(picture(), ".jpg");
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xEA\x60\xEA\x60");
  EXPECT_THAT([&] { decode_image(jpeg); }, FailsWith("60000x60000", "limits"));
  EXPECT_THAT([] { decode_image("P6\n20000 20000\n255\nrgb"); },
              FailsWith("20000x20000", "limits"));
}

TEST(Image, ShrinkingKeepsPositionsAndAveragesDetail) {
  cv::Mat stripes = plain_image({1001, 750}, {0, 0, 0});
  for (int x = 500; x < stripes.cols; x += 2) stripes.col(x) = cv::Scalar::all(200);
  cv::Mat small;
  resize_image(stripes, small, {100, 75});
  EXPECT_EQ(small.at<cv::Vec3b>(30, 48)[0], 0);
  for (int x = 51; x < 100; ++x) EXPECT_NEAR(small.at<cv::Vec3b>(30, x)[0], 100, 3) << x;
}

}  // namespace
}  // namespace lyco

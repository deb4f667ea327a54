#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lyco/io/image/exif.h"
#include "lyco/io/image/image_file.h"
#include "lyco/testing/media.h"
#include "lyco/testing/support.h"

// Photos as phones, cameras and laboratories save them.

namespace lyco {
namespace {

class PhotoFormatTest : public FolderTest {
 protected:
  static cv::Mat decoded(const cv::Mat& rgb, const char* extension) {
    return decode_image(encode_image(rgb, extension));
  }
  static double off_by(const cv::Mat& image, cv::Point at, const cv::Vec3i& rgb) {
    return cv::norm(cv::Vec3i(image.at<cv::Vec3b>(at)) - rgb, cv::NORM_INF);
  }
  static fs::path case_file(const char* name) { return public_data("../cases/images") / name; }

  Random random{1};
  cv::Mat scene = draw_scene({120, 80}, 2, random).image;
};

TEST_F(PhotoFormatTest, DisplayP3ComesUprightInSrgbWithItsTime) {
  for (const char* name :
       {"p3.heic", "p3-tiled.heic", "p3.avif", "p3.jpg", "p3.png", "p3.webp", "p3.tif"}) {
    SCOPED_TRACE(name);
    const cv::Mat image = read_image(test_file(name));
    ASSERT_EQ(image.size(), cv::Size(100, 150));
    EXPECT_LE(off_by(image, {20, 30}, {178, 89, 71}), 3);
    EXPECT_LE(off_by(image, {80, 30}, {60, 140, 50}), 4);
    EXPECT_LE(off_by(image, {20, 140}, {200, 200, 200}), 2);
    EXPECT_LE(off_by(image, {97, 147}, {30, 30, 30}), 2);
    EXPECT_EQ(format_time(photo_time(test_file(name)).value_or(Time())),
              "2026-06-30T07:05:00+09:00");
  }
}

TEST_F(PhotoFormatTest, TheContentSaysWhatAFileIs) {
  const std::string heic = read_file(test_file("p3-tiled.heic"));
  EXPECT_EQ(read_image(put("photo.jpg", heic)).size(), cv::Size(100, 150));
  EXPECT_TRUE(holds_image(put("photo", heic)));
  EXPECT_TRUE(holds_image(put("scan.dat", encode_image(scene, ".png"))));
  EXPECT_FALSE(holds_image(put("notes.dat", "Plot 7 was picked early")));
}

TEST_F(PhotoFormatTest, ACutOffHeicIsRefused) {
  const std::string heic = read_file(test_file("p3-tiled.heic"));
  for (std::size_t size = 16; size + 200 < heic.size(); size += 97)
    EXPECT_THAT([&] { decode_image(heic.substr(0, size)); }, FailsWith("damaged")) << size;
}

TEST_F(PhotoFormatTest, AdobeRgbThatOnlyExifNamesIsConverted) {
  using namespace std::string_literals;
  // The main directory leads to EXIF's, and that to the one whose entry 1 is "R03".
  const std::string exif = "\xFF\xE1\0\x46"s + "Exif\0\0MM\0*\0\0\0\x08"s +
                           "\0\x01\x87\x69\0\x04\0\0\0\x01\0\0\0\x1A\0\0\0\0"s +
                           "\0\x01\xA0\x05\0\x04\0\0\0\x01\0\0\0\x2C\0\0\0\0"s +
                           "\0\x01\0\x01\0\x02\0\0\0\x04R03\0\0\0\0\0"s;
  const std::string jpeg = encode_image(plain_image({16, 16}, {157, 89, 73}), ".jpg");
  EXPECT_LE(off_by(decode_image(std::string(jpeg).insert(2, exif)), {8, 8}, {178, 89, 71}), 3);
}

TEST_F(PhotoFormatTest, EveryBitDepthGivesTheSamePixels) {
  scene.at<cv::Vec3b>(0, 0) = cv::Vec3b::all(255);
  cv::Mat deep;
  for (const double step : {1, 4, 16, 64, 257}) {
    scene.convertTo(deep, CV_16U, step);
    EXPECT_EQ(cv::norm(decoded(deep, ".png"), scene, cv::NORM_INF), 0) << step;
    EXPECT_EQ(cv::norm(decoded(deep, ".tif"), scene, cv::NORM_INF), 0) << step;
  }
  const cv::Mat dark = scene / 20;
  dark.convertTo(deep, CV_16U, 257);
  EXPECT_EQ(cv::norm(decoded(deep, ".png"), dark, cv::NORM_INF), 0);

  for (const double white : {1, 255}) {
    scene.convertTo(deep, CV_32F, white / 255);
    cv::cvtColor(deep, deep, cv::COLOR_RGB2BGR);
    cv::imwrite(at("a.tif").string(), deep, {cv::IMWRITE_TIFF_COMPRESSION, 1});
    EXPECT_EQ(cv::norm(read_image(at("a.tif")), scene, cv::NORM_INF), 0) << white;
  }
}

TEST_F(PhotoFormatTest, EachPageOfAStackCanBeRead) {
  cv::imwrite(at("stack.tif").string(),
              std::vector{plain_image({8, 8}, {1, 2, 3}), plain_image({9, 8}, {4, 5, 6})});
  EXPECT_THAT(pages_of(at("stack.tif")), ElementsAre(0, 1));
  EXPECT_EQ(read_page(at("stack.tif"), 1).at<cv::Vec3b>(7, 8), cv::Vec3b(6, 5, 4));
  EXPECT_THAT(pages_of(put_image("one.tif", scene)), IsEmpty());
}

TEST_F(PhotoFormatTest, AClockThatWasNeverSetGivesNoTime) {
  const std::string jpeg = encode_image(scene, ".jpg");
  EXPECT_EQ(format_time(photo_time(put("a.jpg", dated_jpeg(jpeg, "2026:06:30"))).value_or(Time())),
            "2026-06-30T12:00:00");
  for (const char* day : {"0000:00:00", "1970:01:01", "2000:01:01", "    :  :  "})
    EXPECT_FALSE(photo_time(put("a.jpg", dated_jpeg(jpeg, day)))) << day;
  EXPECT_FALSE(photo_time(put("a.jpg", jpeg)));
  EXPECT_FALSE(photo_time(at("missing.jpg")));
  EXPECT_TRUE(camera_time("2026:06:30 07:05:00", "   :  ")) << "a blank zone";
}

TEST_F(PhotoFormatTest, TheSharedCasesAreRight) {
  LYCO_NEEDS_DATA("../cases/images");
  const cv::Mat heic = read_image(case_file("plain.heic"));
  const cv::Mat avif = read_image(case_file("turned-irot.avif"));
  ASSERT_EQ(heic.size(), cv::Size(640, 360));
  ASSERT_EQ(avif.size(), cv::Size(640, 360));
  EXPECT_GT(cv::PSNR(heic, avif), 28);
  EXPECT_LE(off_by(read_image(case_file("display-p3.jpg")), {32, 32}, {178, 89, 71}), 1);
  for (const char* name : {"bit-depths/10bit.png", "bit-depths/12bit.png"})
    EXPECT_EQ(cv::norm(read_image(case_file(name)), read_image(case_file("bit-depths/16bit.png"))),
              0);
  EXPECT_NEAR(cv::mean(read_image(case_file("float.tif")).reshape(1))[0], 44.4, 0.1);
  EXPECT_THAT(pages_of(case_file("stack.tif")), ElementsAre(0, 1, 2));
  const std::string raw = read_file(case_file("thumbnail-first.dng"));
  EXPECT_THAT([&] { read_image(put("a.dng", raw)); }, FailsWith("raw file", "JPEG"));
  EXPECT_THAT([&] { read_image(put("a.tif", raw)); }, FailsWith("raw file", "JPEG"));
}

}  // namespace
}  // namespace lyco

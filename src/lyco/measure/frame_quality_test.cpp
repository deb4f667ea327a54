#include "lyco/measure/frame_quality.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "lyco/detect/detector.h"
#include "lyco/io/image/image_file.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

cv::Mat with_noise(const cv::Mat& image, double gain, double offset, double sigma) {
  cv::Mat noise(image.size(), CV_16SC3);
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(sigma));
  cv::Mat result;
  cv::addWeighted(image, gain, noise, 1, offset, result, CV_8U);
  return result;
}

cv::Mat defocused(const cv::Mat& image, int width) {
  cv::Mat soft;
  cv::blur(image, soft, {width, width});
  cv::blur(soft, soft, {width, width});
  return soft;
}

cv::Mat with_finger(const cv::Mat& image, const cv::Scalar& skin) {
  cv::Mat covered = image.clone();
  cv::ellipse(covered, {0, image.rows / 2}, {image.cols * 2 / 5, image.rows}, 0, 0, 360, skin,
              cv::FILLED);
  return with_noise(covered, 1, 0, 2);
}

void expect_every_flaw_named(const cv::Mat& good) {
  const auto flaw = [](const cv::Mat& image) { return picture_flaw(image, {}).value_or(""); };
  EXPECT_EQ(flaw(good), "");
  EXPECT_EQ(flaw(with_noise(good, 0.5, 0, 4)), "");
  EXPECT_EQ(flaw(with_noise(good, 0.05, 4, 8)), "too dark");
  EXPECT_EQ(flaw(with_noise(good, 0, 0, 0)), "too dark");
  EXPECT_EQ(flaw(with_noise(good, 0.2, 160, 2)), "lens fogged or covered");
  EXPECT_EQ(flaw(with_noise(good, 4, 200, 2)), "too bright");
  EXPECT_EQ(flaw(with_noise(defocused(good, 31), 1, 0, 2)), "out of focus or blurred");
  EXPECT_NE(flaw(with_noise(defocused(good, 71), 1, 0, 3)), "");
  EXPECT_EQ(flaw(with_finger(good, {205, 150, 125})), "lens covered");
  EXPECT_EQ(flaw(with_finger(good, {110, 25, 20})), "lens covered");
}

TEST(FrameQuality, NamesEachFlawOfADrawnScene) {
  Random random{1};
  expect_every_flaw_named(draw_scene({1280, 720}, 12, random).image);
}

TEST(FrameQuality, NamesEachFlawOfRealFrames) {
  LYCO_NEEDS_DATA("frames-720p");
  const std::set<fs::path> files(fs::directory_iterator(public_data("frames-720p")), {});
  for (int i = 0; const fs::path& file : files) {
    SCOPED_TRACE(file);
    if (i++ % 7 == 0) expect_every_flaw_named(read_image(file));
  }
}

TEST(FrameQuality, WhatFillsThePictureIsAFruitOnlyIfItIsInFocus) {
  Random random{1};
  cv::Mat image = draw_scene({1280, 720}, 12, random).image;
  image.colRange(0, 512) = cv::Scalar(200, 40, 30);
  const std::vector<Detection> found{{box_mask(image.size(), {0, 0, 512, 720})}};
  EXPECT_EQ(picture_flaw(image, found), std::nullopt);
  defocused(image, 61).colRange(0, 600).copyTo(image.colRange(0, 600));
  EXPECT_EQ(picture_flaw(image, found), "lens covered");
}

TEST(FrameQuality, TakesPicturesOfAnySize) {
  for (const cv::Size size : {cv::Size(1, 1), {3, 2000}, {2000, 3}, {100, 100}})
    EXPECT_EQ(picture_flaw(plain_image(size, {0, 0, 0}), {}), "too dark");
}

TEST(FrameQuality, TakesNoPublicPhotoForFlawed) {
  LYCO_NEEDS_DATA("tomatod");
  const Detector detector(load_model("fast").model, {});
  int photos = 0;
  for (const char* set : {"laboro", "frames-720p", "tomatod", "makeml", "orchards", "no-tomatoes",
                          "unseen", "clips", "apple-rgbd/color"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(public_data(set))) {
      if (!is_image_name(file)) continue;
      ++photos;
      const cv::Mat image = read_image(file);
      if (!picture_flaw(image, {})) continue;  // Fruit only ever clear a picture.
      EXPECT_EQ(picture_flaw(image, detector.detect(image, Capture::kFrame)), std::nullopt) << file;
    }
  }
  EXPECT_GT(photos, 2000);
}

TEST(FrameQuality, OnlyCopiesShareAFingerprint) {
  Random random{1};
  const cv::Mat image = draw_scene({320, 180}, 3, random).image;
  EXPECT_EQ(fingerprint_of(image), fingerprint_of(image.clone()));
  EXPECT_NE(fingerprint_of(image), fingerprint_of(with_noise(image, 1, 0, 1)));
  EXPECT_EQ(fingerprint_of(cv::Mat(180, 320, CV_16U, 500)), 0);
}

}  // namespace
}  // namespace lyco

#include "lyco/io/image/depth_file.h"

#include <opencv2/imgcodecs.hpp>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

class DepthTest : public FolderTest {
 protected:
  cv::Mat saved_and_read(const std::string& name, const cv::Mat& image) const {
    cv::imwrite(at(name).string(), image);
    return read_depth(at(name));
  }

  /// For each colour file, its partner's name or the failure.
  std::vector<std::string> paired(const std::vector<std::string>& colour,
                                  const std::vector<std::string>& depth,
                                  const std::string& folder) const {
    std::vector<std::string> paths;
    paths.reserve(colour.size());
    for (const std::string& name : colour) paths.push_back(put(name, "").string());
    for (const std::string& name : depth) put(name, "");
    std::vector<std::string> found;
    for (const auto& [path, failure] : pair_depth(paths, at(folder))) {
      found.push_back(failure + fs::path(path).lexically_relative(at("")).string());
    }
    return found;
  }
};

TEST_F(DepthTest, EachKindKeepsItsValues) {
  for (const char* name : {"a.png", "a.tiff", "a.pgm"}) {
    EXPECT_EQ(saved_and_read(name, cv::Mat(3, 4, CV_16U, 54321)).at<std::uint16_t>(2, 3), 54321);
  }
  const cv::Mat picture = saved_and_read("a.tiff", cv::Mat(3, 4, CV_8UC3, cv::Scalar::all(110)));
  EXPECT_EQ(picture.type(), CV_8U);
  EXPECT_EQ(picture.at<std::uint8_t>(2, 3), 110);
  const cv::Mat_<float> metres =
      saved_and_read("a.tiff", cv::Mat_<float>({0.5F, NAN, INFINITY, -1}));
  EXPECT_THAT(std::vector(metres.begin(), metres.end()), ElementsAre(0.5, 0, 0, 0));
}

TEST_F(DepthTest, WhatHoldsNoDistanceIsRefusedWithTheCause) {
  EXPECT_THAT([&] { saved_and_read("a.png", plain_image({4, 3})); }, FailsWith("coloured picture"));
  EXPECT_THAT([&] { saved_and_read("a.jpg", cv::Mat(3, 4, CV_8U, 9)); }, FailsWith("JPEG"));
  EXPECT_THAT([&] { read_depth(put("b.png", "\x89PNG")); }, FailsWith("is damaged"));
  saved_and_read("c.png", cv::Mat(3, 4, CV_16U, 1));
  EXPECT_THAT(([&] { read_aligned_depth(at("c.png"), {8, 6}); }), FailsWith("c.png", "4x3", "8x6"));
}

TEST_F(DepthTest, TheUsualNamingsPair) {
  EXPECT_THAT(paired({"RGB/x_A+015_RGB.tiff", "RGB/x_A-015_RGB.tiff"},
                     {"Depth/x_A+015_DEPTH.tiff", "Depth/x_A-015_DEPTH.tiff"}, "Depth"),
              ElementsAre("Depth/x_A+015_DEPTH.tiff", "Depth/x_A-015_DEPTH.tiff"));
  EXPECT_THAT(paired({"a/color0001.jpg", "a/frame-2.color.png", "a/3.png"},
                     {"a/depth0001.png", "a/frame-2.depth.png", "a/3_depth.PNG"}, "a"),
              ElementsAre("a/depth0001.png", "a/frame-2.depth.png", "a/3_depth.PNG"));
  EXPECT_THAT(paired({"b/low/color/1.jpg", "b/top/color/1.jpg"},
                     {"b/low/aligned_depth_to_color/1.png", "b/top/depth/1.png"}, "b"),
              ElementsAre("b/low/aligned_depth_to_color/1.png", "b/top/depth/1.png"));
  EXPECT_THAT(paired({"c/1_rgb.png"}, {"d/1_rgb.png"}, "d"), ElementsAre("d/1_rgb.png"));
}

TEST_F(DepthTest, NoImageGetsTheDepthOfAnother) {
  EXPECT_THAT(paired({"c/low/1.jpg", "c/low/2.jpg", "c/top/1.jpg", "c/top/2.jpg"},
                     {"d/low/2.png", "d/top/1.png", "d/top/2.png", "d/top/2.tif"}, "d"),
              ElementsAre(HasSubstr("has no depth image"), "d/low/2.png", "d/top/1.png",
                          HasSubstr("has two depth images")));
  EXPECT_THAT(paired({"e/low/1.jpg", "e/top/1.jpg"}, {"f/1.png"}, "f"),
              testing::Each(HasSubstr("would share")));
  EXPECT_THAT(paired({"g/1_rgb.png"}, {}, "g"), ElementsAre(HasSubstr("has no depth image")));
}

}  // namespace
}  // namespace lyco

#include "lyco/pipeline/frame_analyzer.h"

#include <opencv2/imgproc.hpp>

#include "lyco/core/polygon.h"
#include "lyco/pipeline/camera_watch.h"
#include "lyco/pipeline/totals.h"
#include "lyco/run/stored_frames.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// Eight discs of 60 mm at 500 mm, before stems at 800 mm and a wall at 1200 mm.
class AnalyzerTest : public testing::Test {
 protected:
  AnalyzerTest() {
    Random random{1};
    pixels = {draw_scene(size, 0, random).image, cv::Mat(size, CV_16U, 1200)};
    for (int x = 0; x < size.width; x += 40) pixels.depth.colRange(x, x + 12) = 800;
    for (int i = 0; i < 8; ++i) {
      found.push_back({fill_ellipse({15.0 + 78 * i, 40.0 + 83 * (i % 4), 56, 56}, size), 0.9});
      pixels.colour.setTo(cv::Scalar(200, 30, 20), dense(found.back().mask));
      pixels.depth.setTo(500, dense(found.back().mask));
    }
  }

  FrameResult analyzed(Task task = Task::kDetect) const {
    return FrameAnalyzer(info, [&](auto&&...) { return found; }).analyze(frame, pixels, task);
  }
  std::vector<std::string> warnings() const {
    Totals totals{.classes = info.classes};
    totals.add(analyzed());
    return totals.warnings();
  }
  /// As from a depth camera with a wider lens.
  void misalign() {
    cv::warpAffine(pixels.depth.clone(), pixels.depth, cv::Matx23d(0.8, 0, 72, 0, 0.8, 36), size,
                   cv::INTER_NEAREST, cv::BORDER_REPLICATE);
  }
  void expect_depth_unused(const char* cause) {
    for (const Detection& one : analyzed().detections)
      EXPECT_FALSE(one.sphere || one.depth_mm || one.foreground.has_value());
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr(cause)));
    EXPECT_THAT(analyzed(Task::kSurvey).flaw.value_or(""), HasSubstr(cause));
    frame.camera.foreground_mm = 900;
    EXPECT_THAT(analyzed().failure.value_or(""), HasSubstr(cause));
    frame.camera.foreground_mm.reset();
  }

  cv::Size size{640, 360};
  Pixels pixels;
  std::vector<Detection> found;
  Frame frame{.camera = {.fx = 480, .fy = 480, .cx = 319.5, .cy = 179.5}};
  DetectorInfo info{.classes = {{"red", true}, {"orange"}, {"flower"}}};
};

TEST_F(AnalyzerTest, ASoundFrameHasNoFlawAndNoWarning) {
  const FrameResult result = decode_result(encode_result(analyzed(Task::kSurvey)));
  EXPECT_EQ(result.depth_fit, DepthFit::kGood);
  EXPECT_EQ(result.flaw, std::nullopt);
  EXPECT_NE(result.colour_fingerprint, 0);
  EXPECT_NE(result.depth_fingerprint, 0);
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(AnalyzerTest, DepthThatDoesNotFollowTheOutlinesIsNotUsed) {
  misalign();
  expect_depth_unused("not aligned");
}

TEST_F(AnalyzerTest, HolesAloneAreNoMisalignment) {
  cv::Mat noise(size, CV_8U);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 100);
  pixels.depth.setTo(500).setTo(0, noise < 40);
  EXPECT_TRUE(analyzed().has_depth);
}

TEST_F(AnalyzerTest, AUnitThatMakesImpossibleFruitIsNamed) {
  for (const double unit_mm : {0.1, 4.0, 10.0}) {
    frame.camera.depth_unit_mm = unit_mm;
    expect_depth_unused("depth unit");
  }
  pixels.depth.convertTo(pixels.depth, CV_32F);  // Millimetres, where metres are due.
  expect_depth_unused("depth unit");
  frame.camera = {};
  expect_depth_unused("depth unit");
}

TEST_F(AnalyzerTest, TheLargestDepthValueIsNoReading) {
  frame.camera.foreground_mm = 900;
  pixels.depth.rowRange(0, 75) = UINT16_MAX;
  for (const Detection& one : analyzed().detections) {
    EXPECT_EQ(one.depth_mm, 500);
    EXPECT_EQ(one.foreground, true);
  }
}

TEST_F(AnalyzerTest, MissingDepthIsWarnedOfOnlyWhereMostFruitLackIt) {
  frame.camera.foreground_mm = 900;
  pixels.depth.colRange(0, 160) = 0;
  EXPECT_THAT(warnings(), IsEmpty());
  pixels.depth = 0;
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("8 of 8 sightings had no depth reading")));
}

TEST_F(AnalyzerTest, AFlowerIsCountedApart) {
  found[0].class_index = 2;
  const FrameResult result = analyzed();
  EXPECT_FALSE(result.detections[0].ripe.has_value());
  const ImageCounts counts = ImageCounts::of(result, info.classes);
  EXPECT_EQ(counts.count, 7);
  EXPECT_EQ(counts.ripe, 7);
  EXPECT_THAT(counts.others, ElementsAre(testing::Pair("flower", 1)));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(AnalyzerTest, TheUserSaysWhichClassesAreRipe) {
  found[0].class_index = 1;
  info.options.ripe_classes = {"orange"};
  EXPECT_EQ(ImageCounts::of(analyzed(), info.classes).ripe, 1);
  info.options.ripe_classes = {"orange", "red"};
  EXPECT_EQ(ImageCounts::of(analyzed(), info.classes).ripe, 8);
  info.options.ripe_by = "colour";
  EXPECT_THAT([&] { analyzed(); }, FailsWith("contradict"));
  info.options = {.ripe_classes = {"flower"}};
  EXPECT_THAT([&] { analyzed(); }, FailsWith("\"flower\"", "red, orange"));
}

std::string flaw_from(CameraWatch& watch, double position_mm, FrameResult result) {
  result.frame.place = {"1", position_mm};
  result.has_depth = true;
  watch.check(result);
  return result.flaw.value_or("");
}

TEST(CameraWatch, AnImageIsFrozenOnlyIfTheCameraMoves) {
  CameraWatch watch;
  for (const double position_mm : {0, 0, 8, -5})
    EXPECT_EQ(flaw_from(watch, position_mm, {.colour_fingerprint = 1, .depth_fingerprint = 1}), "");
  EXPECT_EQ(flaw_from(watch, 90, {.frame = {.camera = {"other"}}, .colour_fingerprint = 1}), "");
  EXPECT_EQ(flaw_from(watch, 100, {.colour_fingerprint = 1, .depth_fingerprint = 1}),
            "frozen picture");
  EXPECT_EQ(flaw_from(watch, 200, {.colour_fingerprint = 2, .depth_fingerprint = 1}),
            "frozen depth");
  for (const double position_mm : {300, 400}) EXPECT_EQ(flaw_from(watch, position_mm, {}), "");
}

TEST(CameraWatch, DepthThatWasMisalignedStaysSuspectUntilItFitsAgain) {
  CameraWatch watch;
  flaw_from(watch, 0, {.depth_fit = DepthFit::kMisaligned});
  EXPECT_EQ(flaw_from(watch, 0, {}), "");
  for (int i = 0; i < 2; ++i) flaw_from(watch, 0, {.depth_fit = DepthFit::kMisaligned});
  EXPECT_THAT(flaw_from(watch, 0, {}), HasSubstr("not aligned"));
  EXPECT_EQ(flaw_from(watch, 0, {.depth_fit = DepthFit::kGood}), "");
}

}  // namespace
}  // namespace lyco

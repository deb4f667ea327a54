#include "lyco/lyco.h"

#include <future>
#include <opencv2/imgproc.hpp>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

using api::Format;
using testing::DoubleNear;

api::Image image_of(const cv::Mat& pixels, Format format) {
  return {pixels.data, pixels.cols, pixels.rows, format, pixels.step[0]};
}

std::vector<double> scores_of(const std::vector<api::Fruit>& fruit) {
  std::vector<double> scores(fruit.size());
  std::ranges::transform(fruit, scores.begin(), &api::Fruit::score);
  return scores;
}

class ApiTest : public testing::Test {
 protected:
  Random random{1};
  Scene scene = draw_scene({640, 360}, 4, random);
  api::Image colour = image_of(scene.image, Format::kRgb8);
  api::Camera camera{.fx = 460, .fy = 460, .cx = 319.5, .cy = 179.5};
  api::Detector detector;
};

TEST_F(ApiTest, DepthInEitherUnitGivesTheCentre) {
  const cv::Mat steps(scene.image.size(), CV_16U, cv::Scalar(500));
  cv::Mat metres(scene.image.size(), CV_32F, cv::Scalar(0.5));
  metres.row(100) = NAN;
  for (const api::Image& depth :
       {image_of(steps, Format::kDepth16), image_of(metres, Format::kDepthMetres)}) {
    const std::vector<api::Fruit> found = detector.detect(colour, depth, camera);
    ASSERT_EQ(found.size(), 4);
    for (const api::Fruit& fruit : found) {
      EXPECT_EQ(std::ranges::count(fruit.mask, 1), fruit.area_px);
      const auto [x, y, z] = fruit.centre_mm.value_or(std::array<double, 3>());
      EXPECT_NEAR(z, 500 + 0.35 * fruit.diameter_mm.value_or(0), 10);
      EXPECT_NEAR(320 + 460 * x / z, fruit.x + fruit.width / 2.0, 4);
      EXPECT_NEAR(180 + 460 * y / z, fruit.y + fruit.height / 2.0, 4);
    }
  }
}

TEST_F(ApiTest, ThreadsCoresAndBgrChangeNothing) {
  const std::vector<double> wanted = scores_of(detector.detect(colour));
  cv::Mat bgr;
  cv::cvtColor(scene.image, bgr, cv::COLOR_RGB2BGR);
  std::vector<std::future<std::vector<api::Fruit>>> calls(6);
  for (auto& call : calls)
    call = std::async(std::launch::async,
                      [&] { return detector.detect(image_of(bgr, Format::kBgr8)); });
  for (auto& call : calls) EXPECT_EQ(scores_of(call.get()), wanted);
  EXPECT_THAT(scores_of(api::Detector({.cores = 2}).detect(colour)),
              testing::Pointwise(DoubleNear(1e-4), wanted));
}

TEST_F(ApiTest, ThreadsFeedOneSurvey) {
  api::Survey survey(detector);
  const cv::Mat depth(scene.image.size(), CV_16U, cv::Scalar(500));
  const auto wait_in = [&](const std::string& row) {
    for (int i = 0; i < 4; ++i) {
      survey.add({.row = row}, colour, image_of(depth, Format::kDepth16), camera);
      survey.fruit();
    }
  };
  auto other = std::async(std::launch::async, wait_in, "2");
  wait_in("1");
  other.get();
  EXPECT_THAT(survey.fruit(),
              testing::AllOf(testing::SizeIs(8),
                             testing::Each(testing::Field(&api::CountedFruit::views, 4))));
}

TEST_F(ApiTest, SpellingsOfARowOrASideAreOne) {
  api::Survey survey(detector);
  const cv::Mat depth(scene.image.size(), CV_16U, cv::Scalar(500));
  for (const auto& [row, side] : {std::pair("1", "left"), {"01", "Left"}, {"１", "LEFT"}})
    survey.add({.row = row, .side = side}, colour, image_of(depth, Format::kDepth16), camera);
  const api::SurveySummary summary = survey.summary();
  EXPECT_EQ(summary.plots.size(), 1);
  EXPECT_THAT(summary.fruit,
              testing::AllOf(testing::SizeIs(4),
                             testing::Each(testing::Field(&api::CountedFruit::row, "1"))));
}

TEST_F(ApiTest, APosePlacesTheFruitAndMustBeRigid) {
  // The camera looks towards -y.
  const std::array<double, 16> pose{-1, 0, 0, 7000, 0, 0, -1, 100, 0, -1, 0, 1500, 0, 0, 0, 1};
  api::Survey survey(detector);
  const cv::Mat depth(scene.image.size(), CV_16U, cv::Scalar(500));
  const auto add = [&](const std::array<double, 16>& at) {
    return survey.add({.row = "1", .pose = at}, colour, image_of(depth, Format::kDepth16), camera);
  };
  const std::vector<api::Fruit> seen = add(pose);
  ASSERT_EQ(seen.size(), 4);
  const std::vector<api::CountedFruit> counted = survey.fruit();
  for (const api::Fruit& fruit : seen) {
    const cv::Vec3d centre(fruit.centre_mm.value_or(std::array<double, 3>()).data());
    const cv::Vec3d wanted(7000 - centre[0], 100 - centre[2], 1500 - centre[1]);
    const auto is_there = [&](const api::CountedFruit& one) {
      return cv::norm(cv::Vec3d(one.x_mm, one.y_mm.value_or(0), one.z_mm.value_or(0)) - wanted) < 2;
    };
    EXPECT_EQ(std::ranges::count_if(counted, is_there), 1) << wanted;
  }

  for (const auto& [at, value, words] : {std::tuple(0, -1.1, "not rigid"),
                                         {0, 1.0, "not rigid"},
                                         {12, 7000.0, "row by row"},
                                         {7, std::nan(""), "no place"}}) {
    std::array wrong = pose;
    wrong.at(at) = value;
    EXPECT_THAT([&] { add(wrong); },
                testing::ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
  }
  const std::array<double, 16> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  EXPECT_THAT([&] { add(identity); },
              testing::ThrowsMessage<std::invalid_argument>(HasSubstr("does not face a row")));
}

TEST_F(ApiTest, BadFramesAreRefused) {
  const auto refused = [](const char* words) {
    return testing::ThrowsMessage<std::invalid_argument>(HasSubstr(words));
  };
  EXPECT_THAT([&] { detector.detect({}); }, refused("colour"));
  EXPECT_THAT([&] { detector.detect(colour, colour); }, refused("depth formats"));
  EXPECT_THAT([&] { detector.detect({colour.data, 640, 360, Format::kRgb8, 640}); },
              refused("640 bytes"));
  EXPECT_THAT([&] { detector.detect(colour, {}, {.width = 1280, .height = 720}); },
              refused("takes 1280x720"));
  EXPECT_THAT([&] { api::Survey(detector).add({.heading = 0}, colour); }, refused("heading"));
}

}  // namespace
}  // namespace lyco

#include "lyco/detect/classical/classical.h"

#include "lyco/eval/tally.h"
#include "lyco/sources/analyzers.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

FrameAnalyzer classical(const std::optional<std::string>& ripe_by = {}) {
  Progress silent;
  return load_analyzer({.model = kClassicalName, .ripe_by = ripe_by}, silent);
}

TEST(Classical, FindsAndGradesPlainBalls) {
  const FrameAnalyzer analyzer = classical();
  Tally tally;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random{seed};
    const Scene scene = draw_scene({640, 480}, 6, random);
    LabelledImage found;
    for (const Detection& fruit : analyzer.analyze({}, {scene.image}, Task::kDetect).detections) {
      found.instances.emplace_back(Instance::of(fruit)).class_index = fruit.ripe == true ? 1 : 0;
    }
    EXPECT_TRUE(std::ranges::is_sorted(found.instances, std::greater(), score_of));
    tally += Tally::of(Matcher(scene.labels, found, Geometry::kMask).match({}));
  }
  EXPECT_GT(tally.f1(), 0.7);
}

TEST(Classical, KeepsToItsOptions) {
  Random random{1};
  const cv::Mat image = draw_scene({320, 240}, 6, random).image;
  EXPECT_EQ(ClassicalDetector({.max_detections = 2}).detect(image).size(), 2);
  EXPECT_THAT(ClassicalDetector({.min_score = 1}).detect(image), IsEmpty());
  EXPECT_THAT([] { classical("class"); }, FailsWith("colour"));
}

TEST(Classical, FindsNothingInAPlainImageOfAnyShape) {
  const FrameAnalyzer analyzer = classical();
  for (const cv::Size size : {cv::Size(1, 1), {1, 9000}, {5000, 2}, {300, 300}}) {
    EXPECT_THAT(analyzer.analyze({}, {plain_image(size)}, Task::kDetect).detections, IsEmpty());
  }
}

}  // namespace
}  // namespace lyco

#include "lyco/detect/classical.h"

#include "lyco/eval/tally.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

TEST(Classical, FindsAndGradesPlainBalls) {
  const Finder finder = classical_finder({});
  Tally tally;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random{seed};
    const Scene scene = draw_scene({640, 480}, 6, random);
    LabelledImage found;
    for (const Fruit& fruit : finder.find({}, scene.image)) {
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
  EXPECT_EQ(classical_finder({.max_detections = 2}).find({}, image).size(), 2);
  EXPECT_THAT(classical_finder({.min_score = 1}).find({}, image), IsEmpty());
  EXPECT_THAT([] { classical_finder({.ripe_by = RipeBy::kClass}); }, FailsWith("colour"));
}

TEST(Classical, FindsNothingInAPlainImageOfAnyShape) {
  const Finder finder = classical_finder({});
  for (const cv::Size size : {cv::Size(1, 1), {1, 9000}, {5000, 2}, {300, 300}}) {
    EXPECT_THAT(finder.find({}, plain_image(size)), IsEmpty());
  }
}

}  // namespace
}  // namespace lyco

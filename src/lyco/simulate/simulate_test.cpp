#include "lyco/simulate/simulate.h"

#include "lyco/io/image/depth_file.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/rig_file.h"
#include "lyco/io/table/sheet.h"
#include "lyco/io/video/footage.h"
#include "lyco/testing/support.h"

namespace lyco::sim {
namespace {

using Simulate = FolderTest;

constexpr const char* kShortRow = "simulate --length 1 --step 250 --cameras 0930 ";

TEST_F(Simulate, WritesARunWhoseFilesAgree) {
  const Exited exited = run_lyco(at(""), std::string(kShortRow) + "--out run --position-noise 5");
  ASSERT_EQ(exited.status, 0) << exited.err;
  const Sheet frames(at("run/frames.csv"), {"color", "depth", "position_mm"});
  EXPECT_THAT(frames.numbers("position_mm")[2],
              testing::AllOf(testing::DoubleNear(500, 20), Not(500)));
  EXPECT_EQ(read_depth(at("run") / frames.names("depth")[4]).type(), CV_16UC1);
  EXPECT_EQ(read_rig(at("run/rig.toml")).at("0930").foreground_mm, 900);

  const Labels near = read_labels(at("run/truth/near.json"), {}, progress);
  EXPECT_EQ(load_image(near, near.images[4]).size(), cv::Size(1280, 720));
  EXPECT_GT(read_labels(at("run/truth/all.json"), {}, progress).fruit_count(), near.fruit_count());
  const Sheet fruit(at("run/truth/fruit.csv"), {"visible", "labelled"});
  const auto sum = [&](const char* column) { return cv::sum(fruit.numbers(column))[0]; };
  EXPECT_EQ(sum("labelled"), near.fruit_count());
  EXPECT_THAT(exited.out, HasSubstr(fmt::format("\n{} visible fruit", sum("visible"))));
  EXPECT_THAT(read_file(at("run/truth/detections.json")), HasSubstr("\"fruit_id\":0,"));
}

TEST_F(Simulate, TheSeedAloneDecides) {
  run_lyco(at(""), std::string(kShortRow) + "--out a --threads 1");
  run_lyco(at(""), std::string(kShortRow) + "--out b --threads 2");
  run_lyco(at(""), std::string(kShortRow) + "--out c --seed 2");
  for (const char* name : {"color/000003.jpg", "depth/000003.png", "truth/detections.json"}) {
    EXPECT_EQ(read_file(at("a") / name), read_file(at("b") / name));
    EXPECT_NE(read_file(at("a") / name), read_file(at("c") / name));
  }
}

TEST_F(Simulate, AVideoHoldsEveryPicture) {
  const Simulated made = simulate({.out = at("run"),
                                   .format = RunFormat::kVideo,
                                   .greenhouse = {.length_m = 0.5},
                                   .drive = {.step_mm = 100}},
                                  progress);
  const auto footage = open_footage(at("run/row.mp4"));
  std::size_t frames = 0;
  while (footage->next()) ++frames;
  EXPECT_EQ(frames, made.pictures);
}

TEST_F(Simulate, RefusesRigsThatItCannotRender) {
  const auto with_rig = [&](const std::string& rig) {
    return [=, this] { simulate({.out = at("run"), .rig = rig}, progress); };
  };
  EXPECT_THAT(with_rig("papre"), FailsWith("papre", "paper, overlapping"));
  const fs::path bare = put("rig.toml", "[[camera]]\nname = \"a\"\nforeground_intensity = 110\n");
  EXPECT_THAT(with_rig(bare), FailsWith("rig.toml", "\"a\"", "fx"));
  EXPECT_FALSE(fs::exists(at("run")));
}

}  // namespace
}  // namespace lyco::sim

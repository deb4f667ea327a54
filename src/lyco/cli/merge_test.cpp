#include "lyco/testing/support.h"

// --shard and `lyco merge`.

namespace lyco {
namespace {

class MergeTest : public FolderTest {
 protected:
  Exited lyco(const std::string& arguments) const { return run_lyco(at(""), arguments); }

  void make_shards(const std::string& command, int count) const {
    for (int i = 1; i <= count; ++i) {
      const Exited run =
          lyco(fmt::format("{} --shard {}/{} --out shards/{}", command, i, count, i));
      ASSERT_THAT(run.status, testing::AnyOf(0, 3)) << run.err;
    }
  }

  /// Returns the number of files that were compared.
  int expect_merged_equals_single(const std::string& command, int count) const {
    make_shards(command, count);
    const Exited single = lyco(command + " --out single");
    const Exited merged = lyco("merge shards --out merged");
    EXPECT_EQ(merged.status, single.status) << merged.err;
    int compared = 0;
    for (const auto& entry : fs::recursive_directory_iterator(at("single"))) {
      const fs::path name = entry.path().lexically_relative(at("single"));
      if (!entry.is_regular_file() || name == "run.json" || name.extension() == ".xlsx") continue;
      EXPECT_TRUE(read_file(entry) == read_file(at("merged") / name)) << name;
      ++compared;
    }
    return compared;
  }
};

TEST_F(MergeTest, MergedDetectionsEqualASingleRun) {
  put_scenes("in", 20, 1);
  put("in/broken.jpg", "no picture");
  EXPECT_GT(expect_merged_equals_single("detect in --detections in/labels.json", 3), 10);
}

TEST_F(MergeTest, MoreShardsThanImagesLeaveSomeEmpty) {
  put_scenes("in", 2, 1);
  EXPECT_GT(expect_merged_equals_single("detect in --detections in/labels.json", 4), 5);
}

TEST_F(MergeTest, AMergedSurveyEqualsASingleRun) {
  lyco("simulate --out run --length 1 --plot-length 0.5 --step 200 --cameras 0930,1630");
  EXPECT_GT(expect_merged_equals_single(
                fmt::format("survey {} --plots run/layout.csv --weight-factor 1.2 --date "
                            "2026-05-01 --detections run/truth/detections.json",
                            at("run").string()),
                3),
            6);

  put("run/rig.toml", read_file(at("run/rig.toml")) + "rotation_deg = { roll = 1 }\n");
  EXPECT_THAT(lyco("merge shards --out merged").err, HasSubstr("have changed"));
}

TEST_F(MergeTest, AMergedVideoSurveyEqualsASingleRun) {
  lyco("simulate --out run --length 0.5 --step 60 --format video");
  EXPECT_GT(expect_merged_equals_single("survey " + at("run/row.mp4").string(), 2), 4);
}

TEST_F(MergeTest, AWrongSetOfShardsIsNamed) {
  put_scenes("in", 4, 1);
  const std::string command = "detect in --overlays none --detections in/labels.json";
  make_shards(command, 3);
  const auto refusal = [&](const std::string& shards) {
    const Exited run = lyco("merge --out merged " + shards);
    EXPECT_EQ(run.status, 1);
    EXPECT_FALSE(fs::exists(at("merged/run.json")));
    return run.err;
  };
  EXPECT_THAT(refusal("shards/3 shards/1"), HasSubstr("missing or unfinished: shard 2/3"));
  EXPECT_THAT(refusal("shards shards/2"), HasSubstr("shard 2/3 is doubled"));
  EXPECT_THAT(refusal("in"), HasSubstr("in: is no finished shard"));
  lyco(command + " --min-score 0.9 --shard 2/3 --out strict");
  EXPECT_THAT(refusal("shards/1 strict shards/3"),
              HasSubstr("strict: was made with other settings"));
  fs::resize_file(at("shards/3/shard.sqlite"), 30);
  EXPECT_THAT(refusal("shards"), HasSubstr("make shard 3/3 again"));
  EXPECT_EQ(lyco("merge shards --out shards/1").status, 2);
  for (const char* shard : {"0/3", "4/3", "1", "1/2/3"}) {
    EXPECT_EQ(lyco(fmt::format("detect in --out out --shard {}", shard)).status, 2);
  }
}

}  // namespace
}  // namespace lyco

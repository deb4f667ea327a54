#include <map>

#include "lyco/io/json.h"
#include "lyco/io/table/sheet.h"
#include "lyco/testing/support.h"

// What release 0.1.0 wrote still opens.

namespace lyco {
namespace {

class ReleasedTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    LYCO_NEEDS_DATA("../released");
    // Its files name each other from the folder in which they were made.
    for (const char* name : {"run", "shards", "detect"})
      fs::create_directory_symlink(fs::absolute(public_data("../released") / name), at(name));
  }

  Exited lyco(const std::string& arguments) const { return run_lyco(at(""), arguments); }
};

TEST_F(ReleasedTest, ItsShardsMergeToTheTrueCounts) {
  const Exited merged = lyco("merge shards --out merged");
  ASSERT_EQ(merged.status, 0) << merged.err;
  const Sheet truth(at("run/truth/fruit.csv"), {"plot", "visible"});
  std::map<std::string, double> visible;
  for (std::size_t i = 0; i < truth.size(); ++i)
    visible[truth.texts("plot")[i]] += truth.numbers("visible")[i];
  EXPECT_THAT(Sheet(at("merged/plots.csv"), {"count"}).numbers("count"),
              ElementsAre(testing::DoubleNear(visible.at("P1"), 2),
                          testing::DoubleNear(visible.at("P2"), 2)));
}

TEST_F(ReleasedTest, ItsDetectionsAreScoredAndConverted) {
  const Exited scored =
      lyco("eval --truth run/truth/near.json --predictions detect/detections.json --json");
  ASSERT_EQ(scored.status, 0) << scored.err;
  EXPECT_EQ(Json::parse(scored.out)["matches"][2]["tp"], 200);
  const Exited converted = lyco("data convert detect/detections.json --to labelme --out me");
  ASSERT_EQ(converted.status, 0) << converted.err;
  EXPECT_THAT(lyco("data check me").out, HasSubstr("259 fruit in 14 images"));
}

}  // namespace
}  // namespace lyco

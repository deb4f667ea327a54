#include "lyco/train/hub.h"

#include "lyco/io/safetensors.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

void set_variable(const char* name, const std::string& value) {
  setenv(name, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs.
}

/// A folder stands in for the hub.
class HubTest : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    set_variable("HF_ENDPOINT", "file://" + at("hub/").string());
    set_variable("HF_HOME", at("home"));
    for (const char* name : {"HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"}) set_variable(name, "");
  }

  fs::path offer(std::string_view bytes) const {
    return put("hub/maker/net/resolve/main/model.safetensors", bytes);
  }

  std::string weights = encode_safetensors({{{"bias", Tensor::filled({3}, 1)}}}, StoredAs::kF32);
};

TEST_F(HubTest, DownloadsOnce) {
  const fs::path offered = offer(weights);
  const fs::path file = fetch_from_hub("maker/net", progress);
  EXPECT_EQ(read_file(file), weights);
  EXPECT_THAT(file.string(), HasSubstr("home/hub/models--maker--net/snapshots/"));
  fs::remove(offered);
  EXPECT_EQ(fetch_from_hub("maker/net", progress), file);
}

TEST_F(HubTest, OfflineFindsOnlyWhatTheHubsOwnClientsCached) {
  offer(weights);
  set_variable("HF_HUB_OFFLINE", "1");
  set_variable("HF_HUB_CACHE", at("cache"));
  EXPECT_THAT([&] { fetch_from_hub("maker/net", progress); }, FailsWith("HF_HUB_OFFLINE"));
  put("cache/models--maker--net/refs/main", "0a1b");
  const fs::path file = put("cache/models--maker--net/snapshots/0a1b/model.safetensors", weights);
  EXPECT_EQ(fetch_from_hub("maker/net", progress), file);
}

TEST_F(HubTest, AFailedDownloadLeavesNothingAndSaysWhatToDo) {
  const auto fetch = [&] { fetch_from_hub("maker/net", progress); };
  EXPECT_THAT(fetch, FailsWith("maker/net/resolve/main/model.safetensors by hand", "--init"));
  offer("<html>Sign in to this network</html>");
  EXPECT_THAT(fetch, FailsWith("not a safetensors file"));
  offer(weights.substr(0, weights.size() - 2));
  EXPECT_THAT(fetch, FailsWith("cut off"));
  EXPECT_FALSE(fs::exists(at("home")));
}

TEST(HubName, IsNoPathOfAFile) {
  EXPECT_TRUE(is_hub_name("timm/resnet50.a1_in1k"));
  for (const char* text : {"fast", "runs/model.safetensors", "../runs", "/runs/a", "a/b/c"}) {
    EXPECT_FALSE(is_hub_name(text)) << text;
  }
}

}  // namespace
}  // namespace lyco

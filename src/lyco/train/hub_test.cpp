#include "lyco/train/hub.h"

#include <httplib.h>

#include <future>
#include <thread>

#include "lyco/io/installation.h"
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
    for (const char* name :
         {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE",
          "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN"})
      set_variable(name, "");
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

TEST_F(HubTest, WithoutACommitOtherClientsFilesAreLeftAlone) {
  offer(weights);
  const fs::path branch = put("home/hub/models--maker--net/refs/main", "0a1b");
  fetch_from_hub("maker/net", progress);
  EXPECT_EQ(read_file(branch), "0a1b");
}

TEST_F(HubTest, ATildeAndVariablesAreFilledIn) {
  offer(weights);
  const std::string home = environment_variable("HOME");
  set_variable("HOME", at("me"));
  for (const char* folder : {"~/hf", "$HOME/hf", "${HOME}/hf"}) {
    set_variable("HF_HOME", folder);
    EXPECT_THAT(fetch_from_hub("maker/net", progress).string(),
                testing::StartsWith(at("me/hf/hub")));
  }
  set_variable("HOME", home);
}

TEST_F(HubTest, JobsMayDownloadAtOnce) {
  weights = encode_safetensors({{{"bias", Tensor::filled({1'000'000}, 1)}}}, StoredAs::kF32);
  offer(weights);
  std::array<std::future<std::string>, 8> jobs;
  for (auto& job : jobs) {
    job = std::async(std::launch::async, [] {
      Progress silent;
      return read_file(fetch_from_hub("maker/net", silent));
    });
  }
  for (auto& job : jobs) EXPECT_TRUE(job.get() == weights);
}

/// A server of the test's own stands in for the hub. It has a private model that was renamed.
class HubServerTest : public HubTest {
 protected:
  void SetUp() override {
    HubTest::SetUp();
    using Request = const httplib::Request&;
    hub.Get("/maker/old/resolve/main/model.safetensors", [](Request, httplib::Response& answer) {
      answer.set_redirect("/maker/new/resolve/main/model.safetensors", 307);
    });
    hub.Get("/maker/new/resolve/main/model.safetensors",
            [&](Request asked, httplib::Response& answer) {
              answer.status = 401;
              if (asked.get_header_value("Authorization") != "Bearer made-up") return;
              answer.set_header("X-Repo-Commit", commit);
              answer.set_redirect("/blob");
            });
    hub.Get("/blob", [&](Request, httplib::Response& answer) {
      answer.set_content(weights, "application/octet-stream");
    });
    set_variable("HF_ENDPOINT",
                 fmt::format("http://127.0.0.1:{}", hub.bind_to_any_port("127.0.0.1")));
    set_variable("no_proxy", "127.0.0.1");
    serving = std::thread([&] { hub.listen_after_bind(); });
    hub.wait_until_ready();
  }

  void TearDown() override {
    hub.stop();
    serving.join();
    HubTest::TearDown();
  }

  std::string commit = std::string(40, 'c');
  httplib::Server hub;
  std::thread serving;
};

TEST_F(HubServerTest, TheTokenFileOpensARenamedModelWhichIsKeptUnderItsCommit) {
  EXPECT_THAT([&] { fetch_from_hub("maker/old", progress); }, FailsWith("401", "HF_TOKEN"));
  put("home/token", "made-up\n");
  const fs::path folder = at("home/hub/models--maker--old");
  EXPECT_EQ(fetch_from_hub("maker/old", progress),
            folder / "snapshots" / commit / "model.safetensors");
  EXPECT_EQ(read_file(folder / "refs/main"), commit);
}

TEST(HubName, IsNoPathOfAFile) {
  EXPECT_TRUE(is_hub_name("timm/resnet50.a1_in1k"));
  for (const char* text : {"fast", "runs/model.safetensors", "../runs", "/runs/a", "a/b/c"}) {
    EXPECT_FALSE(is_hub_name(text)) << text;
  }
}

}  // namespace
}  // namespace lyco

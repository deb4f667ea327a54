#include "lyco/train/hub.h"

#include <curl/curl.h>

#include <array>
#include <memory>
#include <regex>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/text.h"
#include "lyco/io/installation.h"
#include "lyco/io/safetensors.h"

namespace lyco {
namespace {

constexpr const char* kWeightsName = "model.safetensors";
constexpr const char* kBranch = "main";

fs::path cache_folder(const std::string& name) {
  const std::string caches =
      environment_variable("XDG_CACHE_HOME", environment_variable("HOME", ".") + "/.cache");
  const std::string home = environment_variable("HF_HOME", caches + "/huggingface");
  return fs::path(environment_variable("HF_HUB_CACHE", home + "/hub")) /
         ("models--" + std::regex_replace(name, std::regex("/"), "--"));
}

struct Download {
  Progress* progress;
  Stopwatch watch;
  std::string bytes;
  std::string revision = kBranch;  ///< The commit, where the server names it.

  static std::size_t take_bytes(char* data, std::size_t /*one*/, std::size_t count,
                                Download* self) {
    self->bytes.append(data, count);
    return self->bytes.size() > kMaxFileBytes ? 0 : count;
  }
  static int tell(Download* self, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/,
                  curl_off_t /*sent*/) {
    constexpr curl_off_t kMegabyte = 1'000'000;
    if (total > kMegabyte) {
      self->progress->advance(
          static_cast<double>(done) / static_cast<double>(total),
          fmt::format("{} of {} MB, {:.0f} MB/s", done / kMegabyte, total / kMegabyte,
                      static_cast<double>(done) / kMegabyte / self->watch.seconds()));
    }
    return 0;
  }
};

Download download(const std::string& address, Progress& progress) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  Download result{&progress};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const long patience_s =
      std::lround(parse_number(environment_variable("HF_HUB_DOWNLOAD_TIMEOUT")).value_or(30));
  set(CURLOPT_URL, address.c_str());
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_CONNECTTIMEOUT, patience_s);
  set(CURLOPT_LOW_SPEED_TIME, patience_s);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_WRITEFUNCTION, Download::take_bytes);
  set(CURLOPT_WRITEDATA, &result);
  set(CURLOPT_XFERINFOFUNCTION, Download::tell);
  set(CURLOPT_XFERINFODATA, &result);
  set(CURLOPT_NOPROGRESS, 0L);
  if (const std::string file = environment_variable("SSL_CERT_FILE"); !file.empty())
    set(CURLOPT_CAINFO, file.c_str());
  if (const std::string token = environment_variable("HF_TOKEN"); !token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);  // curl keeps it from the hosts that it is sent on to.
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  if (curl_easy_perform(curl.get()) != CURLE_OK) throw Error("{}", cause.data());

  curl_header* commit = nullptr;
  if (curl_easy_header(curl.get(), "x-repo-commit", 0, CURLH_HEADER, 0, &commit) == CURLHE_OK &&
      std::regex_match(commit->value, std::regex("[0-9a-f]{40}"))) {
    result.revision = commit->value;
  }
  return result;
}

}  // namespace

bool is_hub_name(const std::string& text) {
  static const std::regex kName(R"(\w[\w.-]{0,95}/\w[\w.-]{0,95})");
  static const std::regex kFile(R"(.*\.(safetensors|pth?|bin|pkl))");
  return std::regex_match(text, kName) && !std::regex_match(text, kFile);
}

fs::path fetch_from_hub(const std::string& name, Progress& progress) {
  const fs::path folder = cache_folder(name);
  const fs::path branch = folder / "refs" / kBranch;
  const auto file_of = [&](std::string_view revision) {
    return folder / "snapshots" / revision / kWeightsName;
  };
  if (fs::exists(branch)) {
    if (fs::path file = file_of(trim(read_text(branch))); fs::exists(file)) return file;
  }

  const std::string endpoint = std::regex_replace(
      environment_variable("HF_ENDPOINT", "https://huggingface.co"), std::regex("/$"), "");
  const std::string address =
      fmt::format("{}/{}/resolve/{}/{}", endpoint, name, kBranch, kWeightsName);
  try {
    if (std::regex_match(lower_case(environment_variable("HF_HUB_OFFLINE")),
                         std::regex("1|on|yes|true"))) {
      throw Error("HF_HUB_OFFLINE is set");
    }
    progress.note(fmt::format("Downloading {} into {}.", name, folder.string()));
    const Download result = download(address, progress);
    within("what came", [&] { decode_safetensors(result.bytes); });
    write_file(file_of(result.revision), result.bytes);
    write_file(branch, result.revision);
    return file_of(result.revision);
  } catch (const Error& error) {
    throw Error(
        "{}: is no file here, and cannot be downloaded ({}). Save {} by hand, and give that file "
        "to --init",
        name, error.what(), address);
  }
}

}  // namespace lyco

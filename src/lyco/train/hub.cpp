#include "lyco/train/hub.h"

#include <curl/curl.h>

#include <array>
#include <memory>
#include <random>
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

/// A path from a variable, in which `~`, `$NAME` and `${NAME}` are filled in.
fs::path path_variable(const char* name, const std::string& otherwise) {
  static const std::regex kReference(R"(^~(?=/|$)|\$(\w+)|\$\{(\w+)\})");
  std::string rest = environment_variable(name, otherwise);
  std::string path;
  auto flags = std::regex_constants::match_default;
  for (std::smatch match; std::regex_search(rest, match, kReference, flags);) {
    const std::string variable = match.str() == "~" ? "HOME" : match.str(1) + match.str(2);
    path += match.prefix().str() + environment_variable(variable.c_str(), match.str());
    rest = match.suffix().str();
    flags = std::regex_constants::match_not_bol;
  }
  return path + rest;
}

fs::path hub_home() {
  return path_variable("HF_HOME",
                       environment_variable("XDG_CACHE_HOME", "~/.cache") + "/huggingface");
}

fs::path cache_folder(const std::string& name) {
  return path_variable("HF_HUB_CACHE",
                       environment_variable("HUGGINGFACE_HUB_CACHE", hub_home() / "hub")) /
         ("models--" + std::regex_replace(name, std::regex("/"), "--"));
}

bool is_true(const std::string& value) {
  return std::regex_match(lower_case(value), std::regex("1|on|yes|true"));
}

/// From a variable, or from the file that `hf auth login` writes. Empty without either.
std::string access_token() {
  if (is_true(environment_variable("HF_HUB_DISABLE_IMPLICIT_TOKEN"))) return "";
  std::string token =
      environment_variable("HF_TOKEN", environment_variable("HUGGING_FACE_HUB_TOKEN"));
  const fs::path file = path_variable("HF_TOKEN_PATH", hub_home() / "token");
  if (token.empty() && fs::is_regular_file(file)) {
    token = within(file.string(), [&] { return read_text(file); });
  }
  std::erase_if(token, [](unsigned char letter) { return letter <= ' '; });
  return token;
}

/// Jobs on several machines may share the cache, so each writes under a name of its own first.
void put_in_cache(const fs::path& file, std::string_view bytes) {
  std::random_device entropy;
  const fs::path own = fs::path(file).concat(fmt::format(".{:08x}.incomplete", entropy()));
  write_file(own, bytes);
  fs::rename(own, file);
}

struct Download {
  Progress* progress;
  Stopwatch watch;
  std::string bytes;
  /// Where the server names it. A renamed repository first redirects to its new name, and that to
  /// the file, so any of the answers may.
  std::optional<std::string> commit;

  static std::size_t take_header(char* data, std::size_t /*one*/, std::size_t count,
                                 Download* self) {
    static const std::regex kCommit(R"(x-repo-commit:\s*([0-9a-f]{40})\s*)", std::regex::icase);
    if (std::cmatch match; std::regex_match<const char*>(data, data + count, match, kCommit)) {
      self->commit = match.str(1);
    }
    return count;
  }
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
  set(CURLOPT_HEADERFUNCTION, Download::take_header);
  set(CURLOPT_HEADERDATA, &result);
  set(CURLOPT_XFERINFOFUNCTION, Download::tell);
  set(CURLOPT_XFERINFODATA, &result);
  set(CURLOPT_NOPROGRESS, 0L);
  if (const std::string file = environment_variable("SSL_CERT_FILE"); !file.empty())
    set(CURLOPT_CAINFO, file.c_str());
  if (const std::string token = access_token(); !token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);  // curl keeps it from the hosts that it is sent on to.
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  if (curl_easy_perform(curl.get()) != CURLE_OK) {
    long status = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    throw Error("{}{}", cause.data(),
                status == 401 || status == 403
                    ? "; check the name, and for a private model set HF_TOKEN"
                    : "");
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
  if (fs::exists(file_of(kBranch))) return file_of(kBranch);

  const std::string endpoint = std::regex_replace(
      environment_variable("HF_ENDPOINT", "https://huggingface.co"), std::regex("/$"), "");
  const std::string address =
      fmt::format("{}/{}/resolve/{}/{}", endpoint, name, kBranch, kWeightsName);
  try {
    if (is_true(
            environment_variable("HF_HUB_OFFLINE", environment_variable("TRANSFORMERS_OFFLINE")))) {
      throw Error("HF_HUB_OFFLINE is set");
    }
    progress.note(fmt::format("Downloading {} into {}.", name, folder.string()));
    const Download result = download(address, progress);
    within("what came", [&] { decode_safetensors(result.bytes); });
    const fs::path file = file_of(result.commit.value_or(kBranch));
    put_in_cache(file, result.bytes);
    // Other clients find their files by this one, so it never holds anything but a commit.
    if (result.commit) put_in_cache(branch, *result.commit);
    return file;
  } catch (const Error& error) {
    throw Error(
        "{}: is no file here, and cannot be downloaded ({}). Save {} by hand, and give that file "
        "to --init",
        name, error.what(), address);
  }
}

}  // namespace lyco

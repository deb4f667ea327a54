#include "lyco/run/shards.h"

#include <fmt/ranges.h>

#include <set>

#include "lyco/core/error.h"
#include "lyco/io/settings_json.h"
#include "lyco/run/journal.h"
#include "lyco/run/shards_v1.h"
#include "lyco/run/stored_frames.h"
#include "lyco/sources/analyzers.h"

namespace lyco {

namespace {

std::uint64_t checksum_of(const std::vector<InputFile>& files) {
  std::uint64_t sum = 0;
  for (const InputFile& file : files) {
    const Json camera = file.camera == nullptr ? Json() : settings_json(*file.camera);
    sum = Journal::key(to_text({file.name, file.depth.path.empty(), camera}), sum);
  }
  return sum;
}

/// Null unless `folder` is a finished shard.
Json read_run(const fs::path& folder) {
  if (!fs::is_regular_file(folder / kRunName)) return nullptr;
  Json run = Json::parse(read_file(folder / kRunName), nullptr, /*allow_exceptions=*/false);
  if (!run.is_object() || !run.contains("shard")) return nullptr;
  if (run["shard"].value("version", 0) > kShardVersion) {
    throw Error("{}: was made by a newer lyco; upgrade this one", folder.string());
  }
  if (run["shard"].value("version", 0) == 1) upgrade_shard_record(run);
  return run;
}

/// `given` itself if it is a shard, and else the finished shards in it.
std::set<fs::path> shards_at(const fs::path& given) {
  if (!fs::is_directory(given)) throw Error("{}: is no folder", given.string());
  if (!read_run(given).is_null()) return {given};
  std::set<fs::path> found;
  for (const auto& entry : fs::directory_iterator(given)) {
    if (!read_run(entry.path()).is_null()) found.insert(entry.path());
  }
  if (found.empty()) {
    throw Error("{}: is no finished shard, and holds none; run its command with --shard again",
                given.string());
  }
  return found;
}

/// What differs between two shards' run.json, in words; empty if they are of one run.
std::string difference(const Json& run, const Json& other) {
  for (const auto& [place, what] : {std::pair("/command", "another command"),
                                    {"/lyco_version", "another version of lyco"},
                                    {"/shard/count", "another number of shards"},
                                    {"/shard/files", "other input files or cameras"},
                                    {"/shard/version", "another version of lyco"},
                                    {"/model", "another model"},
                                    {"/shard/detector", "other settings"},
                                    {"/shard/job", "other settings"}}) {
    const Json::json_pointer pointer(place);
    if (run.at(pointer) != other.at(pointer)) return what;
  }
  return "";
}

Error damaged(const fs::path& folder, std::size_t index, std::size_t count) {
  return Error("{}: its frames are missing or damaged; make shard {}/{} again", folder.string(),
               index + 1, count);
}

}  // namespace

Json shard_record(const DetectorInfo& info, const std::vector<InputFile>& files, const Json& job) {
  return {{"files", checksum_of(files)},
          {"detector", record_of(info)},
          {"classes", info.classes},
          {"job", job}};
}

Shards::Shards(const std::vector<fs::path>& folders) {
  std::map<int, std::pair<fs::path, Json>> by_number;
  for (const fs::path& given : folders) {
    for (const fs::path& folder : shards_at(given)) {
      const Json run = read_run(folder);
      const int number = run["shard"].at("number");
      const auto [place, is_new] = by_number.try_emplace(number, folder, run);
      const auto& [other_folder, other] =
          (place == by_number.begin() ? *by_number.rbegin() : *by_number.begin()).second;
      if (const std::string what = difference(run, other); !what.empty()) {
        throw Error("{}: was made with {} than {}; merge the shards of one command",
                    folder.string(), what, other_folder.string());
      }
      if (!is_new) {
        throw Error("shard {}/{} is doubled: {} and {}; leave one out", number,
                    run["shard"].at("count").get<int>(), place->second.first.string(),
                    folder.string());
      }
    }
  }
  if (by_number.empty()) throw UsageError("no shards are named");
  const int count = by_number.begin()->second.second["shard"].at("count");
  std::vector<std::string> missing;
  for (int number = 1; number <= count; ++number) {
    if (!by_number.contains(number)) missing.push_back(fmt::format("{}/{}", number, count));
  }
  if (!missing.empty()) {
    throw Error("missing or unfinished: shard {}; run the same command with that --shard",
                fmt::join(missing, ", "));
  }
  for (auto& [number, shard] : by_number) {
    folders_.push_back(shard.first);
    runs_.push_back(std::move(shard.second));
  }
}

DetectorInfo Shards::detector_info() const {
  const Json& shard = runs_.front().at("shard");
  return detector_info_in(shard.at("detector"), shard.at("classes"));
}

void Shards::require_files(const std::vector<InputFile>& files) const {
  if (runs_.front().at("shard").at("files") != checksum_of(files)) {
    throw Error("its frames or cameras have changed since the shards were made; make them again");
  }
}

void Shards::require_apart(const fs::path& out) const {
  const auto is_out = [&](const fs::path& folder) {
    return fs::exists(out) && fs::equivalent(out, folder);
  };
  if (std::ranges::any_of(folders_, is_out))
    throw UsageError("--out {}: is one of the shards; choose another", out.string());
}

Json Shards::play(const std::function<void(FrameResult, const fs::path&)>& collect,
                  Progress& progress) const {
  for (std::size_t i = 0; i < folders_.size(); ++i) {
    std::uint64_t checksum = 0;
    Journal::play(folders_[i] / kShardName,
                  [&](std::string_view bytes) { checksum = Journal::key(bytes, checksum); });
    if (runs_[i].at("shard").at("checksum") != checksum)
      throw damaged(folders_[i], i, folders_.size());
  }
  for (std::size_t done = 0; const fs::path& folder : folders_) {
    Journal::play(folder / kShardName, [&](std::string_view bytes) {
      FrameResult result = decode_result(bytes);
      warn_of_failure(result, progress);
      collect(std::move(result), folder);
    });
    ++done;
    progress.advance(static_cast<double>(done) / static_cast<double>(folders_.size()),
                     fmt::format("{} of {} shards", done, folders_.size()));
  }
  return {{"merged_from", folders_}};
}

std::optional<FrameAnalyzer> Shards::analyzer_for_old_format() const {
  if (runs_.front().at("shard").at("version") == kShardVersion) return std::nullopt;
  std::map<std::string, LabelledImage> by_name;
  for (std::size_t i = 0; i < folders_.size(); ++i) {
    if (!read_v1_detections(folders_[i], runs_[i], by_name))
      throw damaged(folders_[i], i, folders_.size());
  }
  return stored_analyzer(detector_info(), std::move(by_name), "the shards");
}

}  // namespace lyco

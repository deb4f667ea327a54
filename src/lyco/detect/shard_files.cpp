#include "lyco/detect/shard_files.h"

#include <fmt/ranges.h>

#include <fstream>
#include <set>

#include "lyco/core/error.h"
#include "lyco/detect/depth_check.h"
#include "lyco/formats/journal.h"
#include "lyco/formats/json_types.h"

namespace lyco {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Disc, centre, radius_px, free_share, relative_error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sphere, centre_mm, diameter_mm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, disc, depth_mm, sphere, foreground)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputImage, path, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameResult, file, sampled, input, time_s, camera, failure, size,
                                   has_depth, fruit, measurements)

namespace {

constexpr int kShardVersion = 1;

std::uint64_t checksum_of(const std::vector<FrameFile>& files) {
  std::uint64_t sum = 0;
  for (const FrameFile& file : files) {
    const Json camera = file.camera == nullptr ? Json() : Json(*file.camera);
    sum = Journal::key(to_text({file.input.name, file.depth.path.empty(), camera}), sum);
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
                                    {"/shard/finder/record/model", "another model"},
                                    {"/shard/finder", "other settings"},
                                    {"/shard/job", "other settings"}}) {
    const Json::json_pointer pointer(place);
    if (run.at(pointer) != other.at(pointer)) return what;
  }
  return "";
}

/// A frame is a line with its length, and then that many bytes of MessagePack.
template <typename Visit>
std::uint64_t for_each_frame(const fs::path& path, const Visit& visit) {
  std::ifstream file(path, std::ios::binary);
  std::uint64_t checksum = 0;
  for (std::size_t length = 0; file >> length && length < kMaxFileBytes;) {
    std::string bytes(length, '\0');
    file.ignore().read(bytes.data(), std::ssize(bytes));
    checksum = Journal::key(bytes, checksum);
    visit(bytes);
  }
  return checksum;
}

}  // namespace

ShardWriter::ShardWriter(const OutputFolder& folder, Shard shard,
                         const std::vector<FrameFile>& files, const Finder& finder, const Json& job)
    : file_(folder.staged(kShardName)),
      record_{{"version", kShardVersion},
              {"number", shard.number},
              {"count", shard.count},
              {"files", checksum_of(files)},
              {"finder",
               {{"classes", finder.grader.classes()},
                {"by_colour", finder.grader.ripe_by() == RipeBy::kColour},
                {"min_score", finder.min_score},
                {"description", finder.description},
                {"record", finder.record}}},
              {"job", job}} {}

void ShardWriter::add(const FrameResult& result, const Json& extra) {
  std::string bytes;
  Json::to_msgpack({result, extra}, bytes);
  checksum_ = Journal::key(bytes, checksum_);
  file_.write(fmt::format("{}\n{}", bytes.size(), bytes));
}

void ShardWriter::commit(Json& record) {
  file_.commit();
  record["shard"] = record_;
  record["shard"]["checksum"] = checksum_;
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

Finder Shards::finder() const {
  const Json& stored = runs_.front().at("shard").at("finder");
  Finder finder{.grader = {stored.at("classes"),
                           stored.at("by_colour").get<bool>() ? RipeBy::kColour : RipeBy::kClass},
                .min_score = stored.at("min_score").get<std::optional<double>>(),
                .description = stored.at("description"),
                .record = stored.at("record")};
  finder.record["merged_from"] = folders_;
  return finder;
}

void Shards::require_files(const std::vector<FrameFile>& files) const {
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

FramesSummary Shards::play(const Unpack& unpack, const std::function<void(FrameResult&)>& collect,
                           Progress& progress) const {
  for (std::size_t i = 0; i < folders_.size(); ++i) {
    const fs::path path = folders_[i] / kShardName;
    if (runs_[i].at("shard").at("checksum") != for_each_frame(path, [](const std::string&) {})) {
      throw Error("{}: is missing or damaged; make shard {}/{} again", path.string(), i + 1,
                  folders_.size());
    }
  }
  DepthCheck depth_check;
  for (std::size_t done = 0; const fs::path& folder : folders_) {
    for_each_frame(folder / kShardName, [&](const std::string& bytes) {
      const Json stored = Json::from_msgpack(bytes);
      FrameResult result = stored.at(0);
      if (!result.failure) result.extra = unpack(result, stored.at(1), folder);
      warn_of_failure(result, progress);
      depth_check.add(result);
      collect(result);
    });
    ++done;
    progress.advance(static_cast<double>(done) / static_cast<double>(folders_.size()),
                     fmt::format("{} of {} shards", done, folders_.size()));
  }
  return {.warnings = depth_check.report(progress)};
}

}  // namespace lyco

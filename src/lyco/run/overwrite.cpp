#include "lyco/run/overwrite.h"

#include <algorithm>
#include <map>

#include "lyco/core/error.h"
#include "lyco/io/file_head.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/review_files.h"
#include "lyco/run/journal.h"

namespace lyco {
namespace {

/// The sample is the files whose names have the lowest checksums (MinHash). Two runs over much the
/// same files thus pick much the same ones.
constexpr std::size_t kSampledFiles = 24;

std::string short_checksum(std::string_view bytes) {
  return fmt::format("{:012x}", Journal::key(bytes) >> 16U);
}

/// Whether at least half of the earlier files are still there, as far as the samples can tell.
bool has_same_files(const Json& earlier, const Json& sample) {
  int compared = 0;
  int same = 0;
  for (const auto& [name, content] : earlier.items()) {
    if (sample.size() == kSampledFiles && name > std::prev(sample.end()).key()) break;
    ++compared;
    same += sample.contains(name) && sample[name] == content ? 1 : 0;
  }
  return same > 0 && 2 * same >= compared;
}

/// lyco 0.1.0 recorded only the inputs as they were typed, and for a shard not even those.
bool has_same_inputs(const Json& earlier, const NewRun& run) {
  if (earlier.contains(kInputSampleKey) && !run.sample.is_null())
    return has_same_files(earlier[kInputSampleKey], run.sample);
  const auto is_input = [&](const std::string& path) {
    std::error_code missing;
    return std::ranges::any_of(
        run.inputs, [&](const fs::path& input) { return fs::equivalent(input, path, missing); });
  };
  return std::ranges::all_of(earlier.value("inputs", std::vector<std::string>()), is_input);
}

}  // namespace

Json sample_inputs(const std::vector<InputFile>& files) {
  // So much tells one night's pictures from another's, and a file that was cut off from none.
  constexpr std::size_t kHeadBytes = 65'536;
  std::map<std::string, const InputFile*> lowest;
  for (const InputFile& file : files) {
    lowest.emplace(short_checksum(file.name), &file);
    if (lowest.size() > kSampledFiles) lowest.erase(std::prev(lowest.end()));
  }
  Json sample = Json::object();
  for (const auto& [name, file] : lowest) {
    std::error_code missing;
    sample[name] = short_checksum(fs::canonical(file->path, missing).string() +
                                  read_head(file->path, kHeadBytes));
  }
  return sample;
}

void require_replaceable(const fs::path& out, const NewRun& run) {
  if (!fs::is_regular_file(out / kRunName)) return;
  const Json earlier = Json::parse(read_file(out / kRunName), nullptr, /*allow_exceptions=*/false);
  if (!earlier.is_object()) return;
  const auto refuse = [&](const std::string& what) {
    throw Error("{}: holds {}; choose another --out, or give --overwrite to replace that",
                out.string(), what);
  };
  if (fs::exists(out / kEditLogName)) refuse("edits from `lyco review`");
  const int earlier_shard = earlier.value("/shard/number"_json_pointer, 0);
  if (run.shard && earlier_shard == 0) refuse("a whole run's results, and this is only a shard");
  if (run.shard && earlier_shard != run.shard->number)
    refuse(fmt::format("the finished shard {}", earlier_shard));
  if (!has_same_inputs(earlier, run)) refuse("the finished results of other files");
}

}  // namespace lyco

#include "lyco/run/shards_v1.h"

#include <fstream>

#include "lyco/io/files.h"
#include "lyco/io/rle.h"
#include "lyco/pipeline/options.h"
#include "lyco/run/journal.h"

namespace lyco {

void upgrade_shard_record(Json& run) {
  Json& shard = run.at("shard");
  shard["classes"] = shard.at("finder").at("classes");
  shard["detector"] = shard.at("finder").at("record");
  const Json old = shard.at("job");
  if (run.at("command") == "survey") {
    Json settings = old;
    settings.update(old.at("source"));
    settings.update(
        {{"plots", old.at("layout")}, {"pictures", kShareNames.at(old.at("pictures"))}});
    shard["job"] = {{"inputs", {old.at("source").at("run")}}, {"settings", settings}};
    return;
  }
  shard["job"] = old.at("details");
  Json& settings = shard["job"].at("settings");
  if (settings.contains("rig")) settings["rig"] = Json(settings["rig"].at("file"));
}

bool read_v1_detections(const fs::path& folder, const Json& run,
                        std::map<std::string, LabelledImage>& by_name) {
  // A frame is a line with its length, and then that many bytes of MessagePack.
  std::ifstream file(folder / "shard.msgpack", std::ios::binary);
  std::vector<std::string> frames;
  std::uint64_t checksum = 0;
  for (std::size_t length = 0; file >> length && length < kMaxFileBytes;) {
    std::string& bytes = frames.emplace_back(length, '\0');
    file.ignore().read(bytes.data(), std::ssize(bytes));
    checksum = Journal::key(bytes, checksum);
  }
  if (run.at("shard").at("checksum") != checksum) return false;
  for (const std::string& bytes : frames) {
    const Json frame = Json::from_msgpack(bytes).at(0);
    if (!frame.at("failure").is_null()) continue;
    LabelledImage image{.name = frame.at("input").at("name"),
                        .size = {frame.at("size").at("width"), frame.at("size").at("height")}};
    for (const Json& one : frame.at("fruit")) {
      image.instances.push_back(
          Instance::of(Detection{decode_rle(one.at("mask").at(1).get<std::string>(), image.size),
                                 one.at("score"), one.at("class_index")}));
    }
    by_name[image.name] = image;
  }
  return true;
}

}  // namespace lyco

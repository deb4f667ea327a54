#include "lyco/io/video/bag.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <tuple>
#include <vector>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/file_head.h"
#include "lyco/io/files.h"
#include "lyco/io/video/lz4.h"

namespace lyco {
namespace {

static_assert(std::endian::native == std::endian::little, "as a bag's numbers are");

constexpr std::string_view kBagMagic = "#ROSBAG V2.0\n";
/// The SDK closes a chunk after the frame that takes it past 768 KiB.
constexpr std::uint32_t kMaxChunkBytes = 128 << 20;

enum class Op : std::uint8_t { kMessage = 2, kHeader, kIndex, kChunk, kChunkInfo, kConnection };

template <typename Number>
std::string packed(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string with_length(const std::string& bytes) {
  return packed(static_cast<std::uint32_t>(bytes.size())) + bytes;
}

std::optional<std::string> read_with_length(std::istream& stream) {
  std::uint32_t size = 0;
  stream.read(reinterpret_cast<char*>(&size), sizeof size);
  if (!stream || size > kMaxChunkBytes) return std::nullopt;
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), size)) return std::nullopt;
  return bytes;
}

struct Record {
  std::map<std::string, std::string> fields;
  std::string data;

  /// Nothing where the stream ends or is damaged.
  static std::optional<Record> read(std::istream& stream) {
    std::istringstream header(read_with_length(stream).value_or(""));
    Record record;
    while (const std::optional<std::string> field = read_with_length(header)) {
      const std::size_t equals = field->find('=');
      record.fields[field->substr(0, equals)] = field->substr(equals + 1);
    }
    std::optional<std::string> data = read_with_length(stream);
    if (!record.fields.contains("op") || !data) return std::nullopt;
    record.data = std::move(*data);
    return record;
  }

  std::string text(const std::string& name) const {
    return fields.contains(name) ? fields.at(name) : "";
  }

  template <typename Number>
  Number number(const std::string& name) const {
    Number value{};
    const std::string bytes = text(name);
    if (bytes.size() == sizeof value) std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  bool is(Op op) const { return text("op") == packed(op); }

  std::string bytes() const {
    std::string header;
    for (const auto& [name, value] : fields)
      header += with_length(fmt::format("{}={}", name, value));
    return with_length(header) + with_length(data);
  }
};

std::string count_of(std::size_t count) { return packed(static_cast<std::uint32_t>(count)); }

std::optional<Record> read_bag_header(std::istream& bag) {
  bag.ignore(kBagMagic.size());
  return Record::read(bag);
}

/// The topics that the index lists; nothing if the index is not whole.
std::optional<std::vector<std::string>> indexed_topics(const fs::path& path) {
  std::ifstream bag(path, std::ios::binary);
  const std::optional<Record> header = read_bag_header(bag);
  if (!header || header->number<std::int64_t>("index_pos") <= 0) return std::nullopt;
  bag.seekg(header->number<std::int64_t>("index_pos"));
  std::vector<std::string> topics;
  std::uint32_t chunks = 0;
  while (const std::optional<Record> record = Record::read(bag)) {
    if (record->is(Op::kConnection)) topics.push_back(record->text("topic"));
    if (record->is(Op::kChunkInfo)) ++chunks;
  }
  if (chunks != header->number<std::uint32_t>("chunk_count")) return std::nullopt;
  return topics;
}

void require_realsense_topics(const std::vector<std::string>& topics) {
  if (std::ranges::count(topics, "/file_version", lower_case) > 0) return;
  throw Error(
      "is a ROS 1 bag that the RealSense SDK did not record; save its colour and aligned 16-bit "
      "depth topics as images");
}

/// Copies chunks, and builds the index from what is in them.
class BagWriter {
 public:
  explicit BagWriter(std::ostream& out) : out_(&out) { write_header(0); }

  /// False if the chunk is damaged.
  bool add(const Record& chunk) {
    const auto size = std::min(chunk.number<std::uint32_t>("size"), kMaxChunkBytes);
    std::istringstream records(chunk.text("compression") == "none"
                                   ? chunk.data
                                   : unpack_lz4(chunk.data, size).value_or(""));
    std::map<std::string, std::string> entries;  // For each connection, its times and offsets.
    std::vector<std::uint64_t> times;            // The seconds come first, so they are rotated up.
    for (std::streamoff offset = 0; const auto record = Record::read(records);
         offset = records.tellg()) {
      const std::string connection = packed(record->number<std::uint32_t>("conn"));
      if (record->is(Op::kConnection)) connections_.try_emplace(connection, *record);
      if (!record->is(Op::kMessage)) continue;
      const auto time = record->number<std::uint64_t>("time");
      entries[connection] += packed(time) + count_of(offset);
      times.push_back(std::rotl(time, 32));
    }
    if (times.empty()) return false;

    Record info{{{"op", packed(Op::kChunkInfo)},
                 {"ver", count_of(1)},
                 {"chunk_pos", packed<std::int64_t>(out_->tellp())},
                 {"start_time", packed(std::rotr(std::ranges::min(times), 32))},
                 {"end_time", packed(std::rotr(std::ranges::max(times), 32))},
                 {"count", count_of(entries.size())}}};
    *out_ << chunk.bytes();
    for (const auto& [connection, list] : entries) {
      const std::string count = count_of(list.size() / 12);
      *out_ << Record{{{"op", packed(Op::kIndex)},
                       {"ver", count_of(1)},
                       {"conn", connection},
                       {"count", count}},
                      list}
                   .bytes();
      info.data += connection + count;
    }
    infos_.push_back(info.bytes());
    return true;
  }

  void finish() {
    if (infos_.empty()) throw Error("is cut off before its first frame");
    const std::int64_t index = out_->tellp();
    std::vector<std::string> topics;
    for (const auto& [id, connection] : connections_) {
      *out_ << connection.bytes();
      topics.push_back(connection.text("topic"));
    }
    require_realsense_topics(topics);
    for (const std::string& info : infos_) *out_ << info;
    out_->seekp(0);
    write_header(index);
    out_->flush();
  }

 private:
  void write_header(std::int64_t index) {
    *out_ << kBagMagic
          << Record{{{"op", packed(Op::kHeader)},
                     {"index_pos", packed(index)},
                     {"conn_count", count_of(connections_.size())},
                     {"chunk_count", count_of(infos_.size())}},
                    std::string(4027, ' ')}  // Padding, to 4,096 bytes.
                 .bytes();
  }

  std::ostream* out_;
  std::map<std::string, Record> connections_;
  std::vector<std::string> infos_;
};

}  // namespace

void require_realsense_bag(const fs::path& path) {
  constexpr const char* kCure =
      "which lyco cannot play; record a .bag with RealSense SDK 2.57 or earlier, or save colour "
      "and aligned 16-bit depth images";
  const std::string head = read_head(path, 16);
  if (head.starts_with("\x89MCAP")) throw Error("is an MCAP file, as ROS 2 records, {}", kCure);
  if (head.starts_with("SQLite format 3"))
    throw Error("is a ROS 2 bag, as ROS 2 and RealSense SDK 2.58 and later record, {}", kCure);
  if (!head.starts_with(kBagMagic)) throw Error("is not a RealSense recording, or is damaged");
  if (const auto topics = indexed_topics(path)) require_realsense_topics(*topics);
}

bool has_index(const fs::path& bag) { return indexed_topics(bag).has_value(); }

void reindex_bag(std::istream& bag, std::ostream& copy) {
  BagWriter writer(copy);
  for (auto record = read_bag_header(bag); record && copy; record = Record::read(bag)) {
    if (record->is(Op::kChunk) && !writer.add(*record)) break;
  }
  if (copy) writer.finish();
}

fs::path indexed_copy(const fs::path& bag) {
  static std::mutex mutex;
  static std::map<std::tuple<fs::path, std::uintmax_t, fs::file_time_type>, fs::path> copies;
  const std::scoped_lock lock(mutex);
  fs::path& path = copies[{fs::canonical(bag), fs::file_size(bag), fs::last_write_time(bag)}];
  if (!path.empty()) return path;

  // A file without a name is not left behind, even by a kill.
  std::error_code ignored;
  std::string name = fs::temp_directory_path(ignored) / "lyco-XXXXXX";
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> held(fdopen(mkstemp(name.data()), "r"),
                                                       std::fclose);
  std::ifstream source(bag, std::ios::binary);
  std::ofstream copy(name, std::ios::binary);
  fs::remove(name, ignored);
  reindex_bag(source, copy);
  if (!held || !copy) {
    throw Error(
        "is cut off, and there is no room for a mended copy; set TMPDIR to a folder with {} MB "
        "free",
        fs::file_size(bag) / 1'000'000 + 1);
  }
  return path = fmt::format("/dev/fd/{}", fileno(held.release()));
}

}  // namespace lyco

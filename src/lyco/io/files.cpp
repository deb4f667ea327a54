#include "lyco/io/files.h"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/file_head.h"

namespace lyco {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw Error("{}: cannot be written: {}", path.string(), last_system_error());
}

fs::path partial_path(const fs::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".partial");
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw Error("cannot be read: {}", error.message());
  if (size > kMaxFileBytes) {
    throw Error("is larger than the limit of {} GiB for one file; split it", kMaxFileBytes >> 30U);
  }
  std::ifstream stream(path, std::ios::binary);
  std::string bytes;
  bytes.reserve(size + 64);  // With this room past the end, simdjson need not copy the text.
  bytes.resize(size);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error("cannot be read: {}", last_system_error());
  }
  return bytes;
}

std::string read_head(const fs::path& path, std::size_t bytes) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return "";  // Opening a pipe would wait for ever.
  std::ifstream stream(path, std::ios::binary);
  std::string head(bytes, '\0');
  head.resize(stream.read(head.data(), static_cast<std::streamsize>(bytes)).gcount());
  return head;
}

std::string read_text(const fs::path& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text = read_file(path);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\0') != std::string::npos) throw Error("is not UTF-8 text; save it as UTF-8");
  return text;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_hidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)), partial_(partial_path(path_)), file_(nullptr, std::fclose) {
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path());
  file_.reset(std::fopen(partial_.c_str(), "wb"));
  if (!file_) fail_to_write(path_);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(partial_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_to_write(path_);
}

void OutputFile::commit() {
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail_to_write(path_);
  if (std::rename(partial_.c_str(), path_.c_str()) != 0) fail_to_write(path_);
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_plainly(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream stream(path, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) fail_to_write(path);
}

OutputTree::OutputTree(const fs::path& path)
    : path_(fs::absolute(path / "").lexically_normal().parent_path()),
      partial_(partial_path(path_)) {
  fs::remove_all(partial_);
  fs::create_directories(partial_);
}

OutputTree::~OutputTree() {
  std::error_code ignored;
  fs::remove_all(partial_, ignored);
}

}  // namespace lyco

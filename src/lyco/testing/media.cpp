#include "lyco/testing/media.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "lyco/core/error.h"
#include "lyco/io/installation.h"

namespace lyco {

fs::path test_file(const fs::path& name) { return installation_folder() / "test-files" / name; }

void run_ffmpeg(const fs::path& folder, const std::string& arguments) {
  const std::string command = fmt::format("cd '{}' && '{}' -nostdin -y -v error {}",
                                          folder.string(), test_file("ffmpeg").string(), arguments);
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe)
  ASSERT_EQ(std::system(command.c_str()), 0) << command;
}

std::string dated_jpeg(std::string photo, const std::string& day) {
  using namespace std::string_literals;
  // One entry, DateTime, whose 20 bytes follow the directory.
  return photo.insert(2, "\xFF\xE1\0\x36"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01"s +
                             "\x01\x32\0\x02\0\0\0\x14\0\0\0\x1A\0\0\0\0"s + day + " 12:00:00\0"s);
}

}  // namespace lyco

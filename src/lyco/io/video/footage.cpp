#include "lyco/io/video/footage.h"

#include <algorithm>
#include <array>

#include "lyco/core/error.h"
#include "lyco/io/installation.h"
#include "lyco/io/video/modules/entries.h"

namespace lyco {

bool is_video_name(const fs::path& path) {
  static constexpr auto kExtensions =
      std::to_array<std::string_view>({".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi",
                                       ".mts", ".m2ts", ".mpg", ".mpeg", ".wmv"});
  return std::ranges::count(kExtensions, extension_of(path)) > 0;
}

bool is_recording_name(const fs::path& path) {
  return extension_of(path) == ".bag" || extension_of(path) == ".db3";
}

std::unique_ptr<Footage> open_footage(const fs::path& path) {
  if (extension_of(path) == ".db3") {
    throw Error(
        "is in the format of RealSense SDK 2.58 and later, which lyco cannot play; record a .bag "
        "with SDK 2.57 or earlier, or save aligned colour and 16-bit depth images");
  }
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(path, error);
  if (error) throw Error("cannot be read: {}", error.message());
  if (bytes == 0) throw Error("is empty");
  const char* module = is_recording_name(path) ? "recording" : "video";
  return std::unique_ptr<Footage>(module_entry<decltype(lyco_open)>(module, "lyco_open")(path));
}

std::unique_ptr<VideoWriter> create_video(const fs::path& path, cv::Size size,
                                          double frames_per_s) {
  auto& create = module_entry<decltype(lyco_create)>("video_writer", "lyco_create");
  return std::unique_ptr<VideoWriter>(create(path, size, frames_per_s));
}

}  // namespace lyco

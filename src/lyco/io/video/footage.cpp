#include "lyco/io/video/footage.h"

#include <algorithm>
#include <array>

#include "lyco/core/error.h"
#include "lyco/io/file_head.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/installation.h"
#include "lyco/io/video/bag.h"
#include "lyco/io/video/modules/entries.h"

namespace lyco {
namespace {

std::unique_ptr<Footage> open_with(const char* module, const fs::path& path) {
  return std::unique_ptr<Footage>(module_entry<decltype(lyco_open)>(module, "lyco_open")(path));
}

/// The frames before the break, and then an Error.
class CutOffRecording : public Footage {
 public:
  explicit CutOffRecording(const fs::path& path) {
    const fs::path copy = indexed_copy(path);
    mended_ = within("is cut off", [&] { return open_with("recording", copy); });
  }

  std::optional<PendingFrame> next() override {
    if (std::optional<PendingFrame> frame = mended_->next()) return frame;
    throw Error("is cut off here, as by a power cut; the frames before the break were read");
  }

  std::size_t expected_frames() const override { return mended_->expected_frames(); }

 private:
  std::unique_ptr<Footage> mended_;
};

}  // namespace

bool is_video_name(const fs::path& path) {
  // These are videos even if FFmpeg cannot open them, so that they fail by name.
  static constexpr auto kExtensions = std::to_array<std::string_view>(
      {".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".mpg", ".mpeg",
       ".wmv", ".mjpeg", ".mjpg"});
  if (std::ranges::count(kExtensions, extension_of(path)) > 0) return true;
  if (is_image_name(path) || is_recording_name(path)) return false;
  // Tables and labels are text, and FFmpeg takes long to load.
  const std::string head = read_head(path, 4096);
  const bool is_text = head.find('\0') == std::string::npos && !head.starts_with("YUV4MPEG");
  return !is_text && !holds_image(path) &&
         module_entry<decltype(lyco_holds_video)>("video", "lyco_holds_video")(path);
}

bool is_recording_name(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".bag" || extension == ".db3" || extension == ".mcap";
}

std::unique_ptr<Footage> open_footage(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(path, error);
  if (error) throw Error("cannot be read: {}", error.message());
  if (bytes == 0) throw Error("is empty");
  if (!is_recording_name(path)) return open_with("video", path);
  require_realsense_bag(path);
  return has_index(path) ? open_with("recording", path) : std::make_unique<CutOffRecording>(path);
}

std::unique_ptr<VideoWriter> create_video(const fs::path& path, cv::Size size,
                                          double frames_per_s) {
  auto& create = module_entry<decltype(lyco_create)>("video", "lyco_create");
  return std::unique_ptr<VideoWriter>(create(path, size, frames_per_s));
}

}  // namespace lyco

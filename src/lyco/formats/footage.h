#pragma once

#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "lyco/core/camera.h"
#include "lyco/formats/files.h"

// Videos and RealSense recordings. Their libraries triple a program's start-up time, so the code
// that calls them lies in formats/modules and is loaded on first use.
// Errors give the cause alone; the caller names the file.

namespace lyco {

struct Pixels {
  cv::Mat colour;  ///< As in image.h.
  cv::Mat depth;   ///< As in depth.h; may be empty.
};

/// One frame of a video or a recording.
struct Shot {
  /// In a video, seconds from its start. In a recording, seconds since 1970 (UTC).
  double time_s = 0;
  /// The part of decoding that needs no other frame. Any thread may call it, while the footage
  /// lives. An Error fails this frame alone.
  std::function<Pixels()> develop;
};

class Footage {
 public:
  Footage() = default;
  Footage(const Footage&) = delete;
  Footage& operator=(const Footage&) = delete;
  virtual ~Footage() = default;

  /// Every frame in turn, and then nothing. An Error means that the rest is lost.
  virtual std::optional<Shot> next() = 0;
  /// What the file's header leads one to expect; at least 1.
  virtual std::size_t expected_frames() const = 0;
  /// What a recording knows of its camera: the size, the intrinsics, the depth unit, and the serial
  /// number as its name.
  virtual std::optional<Camera> camera() const { return std::nullopt; }
};

bool is_video_name(const fs::path& path);
bool is_recording_name(const fs::path& path);
inline bool is_footage_name(const fs::path& path) {
  return is_video_name(path) || is_recording_name(path);
}

/// Opens a recording if its name says that it is one, and else a video.
std::unique_ptr<Footage> open_footage(const fs::path& path);

/// Writes an .mp4 file, which is complete once this is destroyed.
class VideoWriter {
 public:
  VideoWriter() = default;
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  virtual ~VideoWriter() = default;

  /// `image` is RGB, of the video's size.
  virtual void add(const cv::Mat& image) = 0;
};

std::unique_ptr<VideoWriter> create_video(const fs::path& path, cv::Size size, double frames_per_s);

}  // namespace lyco

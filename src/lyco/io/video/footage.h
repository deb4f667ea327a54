#pragma once

#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "lyco/core/frame.h"
#include "lyco/io/files.h"

// Videos and RealSense recordings. Their libraries triple a program's start-up time, so the code
// that calls them lies in modules/ and is loaded on first use.
// Errors give the cause alone; the caller names the file.

namespace lyco {

class Footage {
 public:
  Footage() = default;
  Footage(const Footage&) = delete;
  Footage& operator=(const Footage&) = delete;
  virtual ~Footage() = default;

  /// Every frame in turn, and then nothing. An Error means that the rest is lost. A frame has its
  /// `time_s`, and can be read while the footage lives. A video's has its `time`, if the file says
  /// when it was made. A recording's has its camera: the size, the lens, the frame's depth unit,
  /// and the serial number as its name.
  virtual std::optional<PendingFrame> next() = 0;
  /// Passes over so many frames, decoding as few as it can, and gives the one after them.
  virtual std::optional<PendingFrame> skip(int frames) {
    while (frames-- > 0) {
      if (!next()) return std::nullopt;
    }
    return next();
  }
  /// What the file's header leads one to expect; at least 1.
  virtual std::size_t expected_frames() const = 0;
};

/// Where the name does not say what the file is, FFmpeg looks at its content.
bool is_video_name(const fs::path& path);
/// True for the formats that lyco cannot play too, so that they are refused for what they are.
bool is_recording_name(const fs::path& path);
inline bool is_footage_name(const fs::path& path) {
  return is_video_name(path) || is_recording_name(path);
}

/// Opens a recording if its name says that it is one, and else a video.
std::unique_ptr<Footage> open_footage(const fs::path& path);

/// Writes an H.264 .mp4 file, which is complete once this is finished or destroyed. A side of odd
/// length loses its last pixel.
class VideoWriter {
 public:
  VideoWriter() = default;
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  virtual ~VideoWriter() = default;

  /// `image` is RGB, of the video's size.
  virtual void add(const cv::Mat& image) = 0;
  /// Unlike the destructor, this reports a full disk. Nothing may be added after it.
  virtual void finish() = 0;
};

std::unique_ptr<VideoWriter> create_video(const fs::path& path, cv::Size size, double frames_per_s);

}  // namespace lyco

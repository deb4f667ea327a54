#pragma once

#include <functional>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/date.h"
#include "lyco/core/image.h"
#include "lyco/core/settings.h"

namespace lyco {

/// A point of the scene, which has the same `id` in every frame that it was followed into.
struct Corner {
  int id = 0;
  cv::Point2f at;  ///< From the image's centre, in units of its long side.
};

/// All that is known of one picture, apart from its pixels.
struct Frame {
  std::string name;           ///< As in images.csv. In footage it ends in `#` and its `number`.
  std::string path;           ///< Of its file; empty for a frame in memory.
  std::size_t file = 0;       ///< Into the run's files.
  std::optional<int> number;  ///< In footage, which is a video or a recording. From 0.
  /// In a video, seconds from its start. In a recording, seconds since 1970 (UTC).
  std::optional<double> time_s;
  bool sampled = false;  ///< Whether it is one of about twelve, evenly spread over the run.
  Camera camera;
  std::optional<Place> place;  ///< In a survey, unless it was taken in no row.
  std::optional<Time> time;
  std::vector<Corner> corners;  ///< In the keyframes of a surveyed video.
};

/// A frame whose turn has come.
struct PendingFrame {
  Frame frame;
  /// The part of decoding that needs no other frame, so any core may call it. An Error fails this
  /// frame alone.
  std::function<Pixels()> read;
  /// A video's frame, upright, as 8-bit brightness with at most this long side. That is much
  /// quicker than `read`.
  std::function<cv::Mat(int long_side)> read_grey;
};

}  // namespace lyco

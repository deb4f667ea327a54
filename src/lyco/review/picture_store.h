#pragma once

#include <cstdio>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "lyco/io/video/footage.h"
#include "lyco/review/results.h"

namespace lyco::review {

/// Where a picture's pixels are.
struct PictureSource {
  fs::path file;
  std::optional<int> frame;  ///< In a video or a recording.
};

/// Without looking for the file, which is then named as in the run.
PictureSource source_named(const std::string& picture);

/// Reads a run's pictures in any order, and keeps the latest. Any number of threads may use it.
class PictureStore {
 public:
  /// `results` must outlive this.
  explicit PictureStore(const Results& results);

  /// An Error says why it cannot be had, and what to do.
  cv::Mat read(int picture);
  /// Nothing if its file is not found.
  std::optional<PictureSource> find(int picture) const;

 private:
  /// Footage is slow to go back in, so the frames that were passed wait in a file without a name.
  struct Reel {
    std::set<int> listed;
    std::map<int, std::pair<long, std::size_t>> spooled;  ///< Each frame's offset and length.
  };

  std::optional<cv::Mat> recall(int picture);
  void keep(int picture, const cv::Mat& image);
  void decode_to(const fs::path& file, int frame, Reel& reel);
  cv::Mat read_frame(const fs::path& file, int frame, Reel& reel);
  void spool(const cv::Mat& image, int frame, Reel& reel);

  const Results* results_;
  std::mutex recent_mutex_;
  std::list<std::pair<int, cv::Mat>> recent_;  ///< The latest first.

  std::mutex footage_mutex_;
  std::map<fs::path, Reel> reels_;  ///< By their names in the run.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  const Reel* open_reel_ = nullptr;
  std::unique_ptr<Footage> footage_;  ///< Of `open_reel_`.
  int next_frame_ = 0;
};

}  // namespace lyco::review

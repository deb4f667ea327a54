#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace lyco::review {

/// Brings the tables up to date on a thread of its own, in the pauses between edits. So an edit
/// costs the same in a run of any size.
class Saver {
 public:
  explicit Saver(std::function<void()> save);

  /// Something has changed.
  void wake();
  /// Returns once all that has changed is saved, or throws why it cannot be.
  void flush();

  bool is_behind() const { return saved_ < changes_; }
  /// Of the last save; empty if it went well.
  std::string failure() const;

 private:
  void work(const std::stop_token& stop);

  std::function<void()> save_;
  std::mutex saving_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::atomic<int> changes_ = 0;
  std::atomic<int> saved_ = 0;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace lyco::review

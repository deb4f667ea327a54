#include "lyco/review/saver.h"

#include <algorithm>
#include <chrono>

#include "lyco/core/stopwatch.h"

namespace lyco::review {

Saver::Saver(std::function<void()> save)
    : save_(std::move(save)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Saver::wake() {
  const std::scoped_lock lock(mutex_);
  ++changes_;
  changed_.notify_all();
}

void Saver::flush() {
  const std::scoped_lock lock(saving_);
  const int changes = changes_;
  if (saved_ < changes) save_();
  saved_ = changes;
}

std::string Saver::failure() const {
  const std::scoped_lock lock(mutex_);
  return is_behind() ? failure_ : "";
}

void Saver::work(const std::stop_token& stop) {
  constexpr double kLeastPauseS = 0.3;
  double pause_s = kLeastPauseS;
  int seen = 0;
  const auto has_news = [&] { return changes_ > seen; };
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, has_news)) {
    seen = changes_;
    const bool more =
        changed_.wait_for(lock, stop, std::chrono::duration<double>(pause_s), has_news);
    if (stop.stop_requested()) return;
    if (more) continue;
    lock.unlock();
    const Stopwatch watch;
    std::string failure;
    try {
      flush();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    pause_s = std::max(kLeastPauseS, watch.seconds());
    lock.lock();
    failure_ = failure;
  }
}

}  // namespace lyco::review

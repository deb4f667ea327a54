#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lyco::review {

/// The program `lyco`, started with no shell between. It is ended with this.
class ChildLyco {
 public:
  explicit ChildLyco(std::vector<std::string> arguments);
  ChildLyco(const ChildLyco&) = delete;
  ChildLyco& operator=(const ChildLyco&) = delete;
  ~ChildLyco();

  /// Of all that it prints, on either stream. Nothing once it has ended.
  std::optional<std::string> next_line();
  /// Before `wait`, from any thread.
  void signal(int number) const;
  /// Its exit status, or -1 if a signal ended it.
  int wait();

 private:
  pid_t process_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{nullptr, std::fclose};
};

}  // namespace lyco::review

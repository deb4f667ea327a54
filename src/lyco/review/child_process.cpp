#include "lyco/review/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/io/installation.h"

namespace lyco::review {

ChildLyco::ChildLyco(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), installation_folder() / "bin/lyco");
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("too many files are open");
  output_.reset(fdopen(ends[0], "r"));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  // The server ignores SIGPIPE. The child must not, so that it ends if the server is killed.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &broken_pipe);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int error =
      posix_spawn(&process_, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0)
    throw Error("{}: cannot be started: {}", arguments[0], std::generic_category().message(error));
}

ChildLyco::~ChildLyco() {
  if (process_ == 0) return;
  signal(SIGTERM);
  wait();
}

std::optional<std::string> ChildLyco::next_line() {
  std::string line;
  for (int c = 0; (c = std::fgetc(output_.get())) != '\n'; line += static_cast<char>(c)) {
    if (c == EOF) return line.empty() ? std::nullopt : std::optional(line);
  }
  return line;
}

void ChildLyco::signal(int number) const {
  if (process_ != 0) kill(process_, number);
}

int ChildLyco::wait() {
  int status = 0;
  if (process_ == 0 || waitpid(std::exchange(process_, 0), &status, 0) < 0) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace lyco::review

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>

// Preloaded, this makes every file system behave as Lustre does when it is mounted without locks.

namespace {

int refuse_lock() {
  static_cast<void>(std::fputs("no locks\n", stderr));
  errno = ENOSYS;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions)
extern "C" int flock(int /*file*/, int /*operation*/) noexcept { return refuse_lock(); }

extern "C" int fcntl(int file, int command, ...) {
  if (command == F_SETLK || command == F_SETLKW || command == F_GETLK) return refuse_lock();
  std::va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return reinterpret_cast<int (*)(int, int, ...)>(dlsym(RTLD_NEXT, "fcntl"))(file, command,
                                                                             argument);
}

extern "C" int fcntl64(int file, int command, ...) __attribute__((alias("fcntl")));
// NOLINTEND(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions)

#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace lyco {

/// Something that could not be done. The message names the file, the place, the cause and the fix.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Options that contradict each other or name something unknown.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Runs `body`, and puts `place` in front of the message of any Error that it throws.
template <typename Body>
decltype(auto) within(const std::string& place, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    throw Error("{}: {}", place, error.what());
  }
}

}  // namespace lyco

#pragma once

#include <string>

namespace lyco {

/// How long work speaks to its user. This base class is silent; front ends override it.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  virtual ~Progress() = default;

  /// `fraction` of the work, in [0, 1], is done; `status` says how it goes.
  virtual void advance(double /*fraction*/, const std::string& /*status*/) {}
  virtual void note(const std::string& /*message*/) {}
  virtual void warn(const std::string& /*message*/) {}
};

}  // namespace lyco

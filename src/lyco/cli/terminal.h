#pragma once

#include <memory>
#include <optional>

#include "lyco/core/progress.h"
#include "lyco/core/stopwatch.h"

namespace indicators {
class ProgressBar;
}

namespace lyco {

/// Speaks on standard error: with a bar on a terminal, and with occasional lines otherwise.
class TerminalProgress : public Progress {
 public:
  TerminalProgress();
  TerminalProgress(const TerminalProgress&) = delete;
  TerminalProgress& operator=(const TerminalProgress&) = delete;
  ~TerminalProgress() override;

  void advance(double fraction, const std::string& status) override;
  void note(const std::string& message) override;
  void warn(const std::string& message) override;

 private:
  void clear_bar();

  std::unique_ptr<indicators::ProgressBar> bar_;  ///< Only on a terminal.
  bool bar_showing_ = false;
  std::optional<double> first_fraction_;  ///< Above zero in a resumed run.
  Stopwatch since_first_;
  Stopwatch since_shown_;
};

}  // namespace lyco

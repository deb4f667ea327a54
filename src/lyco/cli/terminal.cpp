#include "lyco/cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "lyco/core/text.h"

namespace lyco {

TerminalProgress::TerminalProgress() {
  if (isatty(STDERR_FILENO) == 0) return;
  namespace option = indicators::option;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{12}, option::Start{"["}, option::Fill{"="}, option::Lead{">"},
      option::End{"]"}, option::ShowPercentage{true}, option::Stream{std::cerr});
}

TerminalProgress::~TerminalProgress() { clear_bar(); }

void TerminalProgress::advance(double fraction, const std::string& status) {
  if (!first_fraction_) {
    first_fraction_ = fraction;
    since_first_ = since_shown_ = {};
  }
  if (fraction >= 1) {
    clear_bar();
    return;
  }
  // Lines come ever more rarely, so that a night's log stays short.
  const double interval = bar_ ? 0.1 : 5 + since_first_.seconds() / 20;
  if (since_shown_.seconds() < interval || fraction <= *first_fraction_) return;
  since_shown_ = {};

  const double left = since_first_.seconds() * (1 - fraction) / (fraction - *first_fraction_);
  const std::string text = fmt::format("{}, {} left", status, format_duration(left));
  if (!bar_) {
    note(fmt::format("{:3.0f}% {}", 100 * fraction, text));
    return;
  }
  bar_->set_option(indicators::option::PostfixText{text});
  bar_->set_progress(static_cast<std::size_t>(100 * fraction));
  bar_showing_ = true;
}

void TerminalProgress::note(const std::string& message) {
  clear_bar();
  std::cerr << message + "\n";
}

void TerminalProgress::warn(const std::string& message) { note("warning: " + message); }

void TerminalProgress::clear_bar() {
  if (std::exchange(bar_showing_, false)) std::cerr << "\r\033[K";
}

}  // namespace lyco

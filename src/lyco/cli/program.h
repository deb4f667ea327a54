#pragma once

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/reader.h"

namespace lyco {

enum class Exit : std::uint8_t { kDone = 0, kFailed = 1, kUsage = 2, kPartlyDone = 3 };

using Action = std::function<Exit(Progress&)>;

/// Parses a command line, runs the chosen command, and turns any failure into one message and an
/// exit status.
class Program {
 public:
  Program();

  CLI::App& root() { return app_; }
  /// Adds a command below `parent`, with the options that all have. The caller adds its own.
  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& summary,
                        const std::string& example, Action action);
  int run(int argc, char** argv);

 private:
  CLI::App app_;
  Action chosen_;
  int threads_ = 0;
};

/// An option that takes one of a few words.
template <typename Target, typename Value = Target>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Target& target,
                        const std::vector<std::pair<std::string, Value>>& choices,
                        const std::string& help) {
  std::vector<std::string> words;
  std::string current;
  for (const auto& [word, value] : choices) {
    words.push_back(word);
    if (target == value) current = word;
  }
  const auto assign = [&target, choices](const std::string& word) {
    target = std::ranges::find(choices, word, &std::pair<std::string, Value>::first)->second;
  };
  return command.add_option_function<std::string>(name, assign, help)
      ->check(CLI::IsMember(words).description(""))
      ->type_name(fmt::to_string(fmt::join(words, "|")))
      ->default_str(current);
}

/// Refuses all but finite numbers from `low` to `high`.
CLI::Validator between(double low, double high);

void add_read_options(CLI::App& command, ReadOptions& options);
void add_split_option(CLI::App& command, ReadOptions& options, const std::string& help);
void add_class_options(CLI::App& command, ClassOptions& options);

}  // namespace lyco

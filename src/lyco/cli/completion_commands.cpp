#include <sstream>

#include "lyco/cli/commands.h"
#include "lyco/io/installation.h"

// The shell asks `lyco complete` at each press of the tab key, so its script never goes stale.

namespace lyco {
namespace {

constexpr const char* kBash = "complete -o default -C 'lyco complete' lyco";

/// What may follow `words`, which have been typed after the program's name.
std::vector<std::string> next_words(const CLI::App& root, const std::vector<std::string>& words) {
  const CLI::App* command = &root;
  for (const std::string& word : words) {
    if (const CLI::App* inner = command->get_subcommand_no_throw(word)) command = inner;
  }
  const CLI::Option* last = words.empty() || !words.back().starts_with('-')
                                ? nullptr
                                : command->get_option_no_throw(words.back());
  if (last != nullptr && last->get_items_expected_max() > 0) {
    std::vector<std::string> choices = CLI::detail::split(last->get_type_name(), '|');
    std::erase_if(
        choices, [](const std::string& choice) { return CLI::detail::to_lower(choice) != choice; });
    return choices;
  }
  std::vector<std::string> next;
  for (const CLI::App* inner : command->get_subcommands({})) {
    if (!inner->get_group().empty()) next.push_back(inner->get_name());
  }
  for (const CLI::Option* option : command->get_options()) {
    for (const std::string& name : option->get_lnames()) next.push_back("--" + name);
  }
  return next;
}

/// Where it prints nothing, the shell offers files.
Exit complete(const CLI::App& root) {
  const std::string line = environment_variable("COMP_LINE", "lyco ")
                               .substr(0, std::stoul(environment_variable("COMP_POINT", "99999")));
  const std::size_t gap = line.rfind(' ');
  const std::string begun = line.substr(gap + 1);
  std::istringstream before(line.substr(0, gap));
  std::vector<std::string> words(std::istream_iterator<std::string>(before), {});
  for (const std::string& word : next_words(root, words)) {
    if (word.starts_with(begun) && word.starts_with('-') == begun.starts_with('-'))
      fmt::print("{}\n", word);
  }
  return Exit::kDone;
}

}  // namespace

void add_completion_commands(Program& program) {
  const auto script = std::make_shared<std::string>();
  CLI::App& command = program.add_command(
      program.root(), "completion", "Print the line that makes a shell complete lyco's commands",
      "lyco completion bash >> ~/.bashrc", [script](Progress& /*progress*/) {
        fmt::print("{}\n", *script);
        return Exit::kDone;
      });
  add_choice<std::string, std::string>(
      command, "SHELL", *script,
      {{"bash", kBash},
       {"zsh",
        std::string("autoload -U compinit bashcompinit && compinit && bashcompinit && ") + kBash},
       {"fish", "complete -c lyco -a '(COMP_LINE=(commandline -cp) lyco complete)'"}},
      "")
      ->required();

  CLI::App& hidden =
      program.add_command(program.root(), "complete", "Print the words that may end $COMP_LINE",
                          "COMP_LINE='lyco de' lyco complete",
                          [&program](Progress& /*progress*/) { return complete(program.root()); });
  hidden.group("")->prefix_command();  // bash adds three words of its own.
}

}  // namespace lyco

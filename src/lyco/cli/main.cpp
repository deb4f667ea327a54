#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "lyco/cli/commands.h"
#include "lyco/core/error.h"
#include "lyco/io/installation.h"

namespace lyco {
namespace {

/// Replaces this process by the program that links LibTorch, with the same arguments.
[[noreturn]] void hand_over_to_trainer(char** argv) {
  const fs::path trainer = installation_folder() / "bin/lyco-train";
  execv(trainer.c_str(), argv);
  throw Error("{}: cannot be started: {}; training needs the package lyco-train", trainer.string(),
              std::generic_category().message(errno));
}

}  // namespace
}  // namespace lyco

int main(int argc, char** argv) {
  lyco::Program program;
  lyco::add_detect_command(program);
  lyco::add_survey_command(program);
  lyco::add_markers_command(program);
  lyco::add_review_command(program);
  lyco::add_summarize_command(program);
  lyco::add_harvest_command(program);
  lyco::add_merge_command(program);
  lyco::add_train_command(program, [&](const auto& /*options*/, auto& /*progress*/) -> lyco::Exit {
    lyco::hand_over_to_trainer(argv);
  });
  lyco::add_eval_command(program);
  lyco::add_compare_command(program);
  lyco::add_data_commands(program);
  lyco::add_simulate_command(program);
  lyco::add_export_command(program);
  lyco::add_completion_commands(program);
  return program.run(argc, argv);
}

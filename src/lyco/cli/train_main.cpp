#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/core/text.h"
#include "lyco/train/train.h"

// `lyco train` hands over to this program, so that no other command has to load LibTorch.

namespace lyco {
namespace {

void print_figures(std::string_view label, const Figures& figures) {
  fmt::print("{:<8}AP {}, AP50 {}, near-fruit F1 {} at score {:.2f}\n", label,
             format_figure(figures.ap), format_figure(figures.ap50), format_figure(figures.near_f1),
             figures.min_score);
}

Exit run_training(const TrainOptions& options, Progress& progress) {
  const TrainResult result = train(options, progress);
  if (result.before) print_figures("Before:", *result.before);
  print_figures("After:", result.after);
  fmt::print("Model:  {}\nReport: {}\n", result.model.string(), result.report.string());
  return Exit::kDone;
}

}  // namespace
}  // namespace lyco

int main(int argc, char** argv) {
  lyco::Program program;
  lyco::add_train_command(program, lyco::run_training);
  return program.run(argc, argv);
}

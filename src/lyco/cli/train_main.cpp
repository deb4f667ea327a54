#include <fmt/format.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "lyco/cli/commands.h"
#include "lyco/core/text.h"
#include "lyco/train/train.h"

// `lyco train` hands over to this program, so that no other command has to load LibTorch.

namespace lyco {
namespace {

void print_figures(std::string_view label, const Metrics& figures) {
  fmt::print("{:<8}AP {}, AP50 {}, near-fruit F1 {} at score {:.2f}\n", label,
             format_figure(figures.ap), format_figure(figures.ap50), format_figure(figures.near_f1),
             figures.min_score);
}

/// Every step needs the same large maps again, and mapping them afresh costs a third of its time.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);         // NOLINT(concurrency-mt-unsafe): no thread has started.
  mallopt(M_TRIM_THRESHOLD, -1);  // NOLINT(concurrency-mt-unsafe)
#endif
}

Exit run_training(const TrainOptions& options, Progress& progress) {
  keep_freed_memory();
  const TrainResult result = train(options, progress);
  if (!result.counts.empty()) fmt::print("Count:  {}\n", result.counts);
  if (result.before) print_figures("Before:", *result.before);
  if (result.after) print_figures("After:", *result.after);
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

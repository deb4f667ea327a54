#include "lyco/cli/commands.h"
#include "lyco/cli/outcomes.h"
#include "lyco/run/detect.h"
#include "lyco/run/shards.h"
#include "lyco/run/survey.h"

namespace lyco {
namespace {

struct MergeOptions {
  std::vector<fs::path> shards;
  fs::path out;
  bool overwrite = false;
};

Exit run_merge(const MergeOptions& options, Progress& progress) {
  const Shards shards(options.shards);
  const fs::path& out = options.out;
  shards.require_apart(out);
  return shards.command() == "survey"
             ? print_outcome(merge_survey(shards, out, options.overwrite, progress), out)
             : print_outcome(merge_detections(shards, out, options.overwrite, progress), out);
}

}  // namespace

void add_merge_command(Program& program) {
  const auto options = std::make_shared<MergeOptions>();
  CLI::App& command =
      program.add_command(program.root(), "merge",
                          "Join the parts of a detect or survey run that was split with --shard",
                          "lyco merge shards/* --out out",
                          [options](Progress& progress) { return run_merge(*options, progress); });
  command
      .add_option("SHARD", options->shards,
                  "The --out folder of each part, or one folder that holds them all")
      ->required()
      ->type_name("");
  command
      .add_option("--out", options->out,
                  "Folder for the results. They are the same as those of a single run")
      ->required()
      ->type_name("DIR");
  command.add_flag("--overwrite", options->overwrite,
                   "Replace finished results in --out, even those of other files");
}

}  // namespace lyco

#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/io/output_folder.h"
#include "lyco/run/summarize.h"

namespace lyco {

void add_summarize_command(Program& program) {
  const auto options = std::make_shared<SummarizeOptions>();
  const auto run = [options](Progress& progress) {
    const SeasonSummary summary = summarize(*options, progress);
    fmt::print("{}\nReport: {}\n", summary.text, (options->out / kReportName).string());
    return summary.partly_done ? Exit::kPartlyDone : Exit::kDone;
  };
  CLI::App& command =
      program.add_command(program.root(), "summarize",
                          "Join a season's surveys, and rank the genotypes by their adjusted means",
                          "lyco summarize surveys/ --out season", run);
  command
      .add_option("surveys", options->surveys,
                  "Output folders of `lyco survey`, or a folder of them")
      ->required()
      ->type_name("SURVEY");
  command.add_option("--out", options->out, "Folder for the tables and the report")
      ->required()
      ->type_name("DIR");
  command
      .add_option("--by", options->by,
                  "The layout's column whose values are compared; default: genotype")
      ->type_name("COLUMN");
}

}  // namespace lyco

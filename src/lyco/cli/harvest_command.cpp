#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/io/output_folder.h"
#include "lyco/run/harvest.h"

namespace lyco {

void add_harvest_command(Program& program) {
  const auto options = std::make_shared<HarvestOptions>();
  const auto run = [options](Progress& progress) {
    const HarvestSummary summary = compare_with_harvest(*options, progress);
    fmt::print("{}\n{}\n", format_table(summary.scores), summary.advice);
    if (!options->out.empty()) fmt::print("Report: {}\n", (options->out / kReportName).string());
    return summary.partly_done ? Exit::kPartlyDone : Exit::kDone;
  };
  CLI::App& command =
      program.add_command(program.root(), "harvest",
                          "Compare surveys with harvested kilograms, and calibrate their weights",
                          "lyco harvest surveys/ --sheet harvest.csv --out check", run);
  command
      .add_option("surveys", options->surveys,
                  "Output folders of `lyco survey`, or a folder of them")
      ->required()
      ->type_name("SURVEY");
  command.add_option("--sheet", options->sheet, "The harvests: a table of plot, date and kg")
      ->required()
      ->type_name("FILE");
  command.add_option("--out", options->out, "Folder for the tables and the report")
      ->type_name("DIR");
  add_choice<std::optional<SameDay>, SameDay>(
      command, "--same-day", options->same_day,
      {{"before", SameDay::kBefore}, {"after", SameDay::kAfter}},
      "On a day with both, whether picking came before or after the survey, where times do not "
      "tell");
  command
      .add_option("--utc-offset", options->utc_offset,
                  "The greenhouse's time zone, such as +09:00, where the surveys are timed in UTC")
      ->type_name("OFFSET");
  command.footer(fmt::format("Visits to plan:\n{}\n\n{}", kVisitsNeeded, command.get_footer()));
}

}  // namespace lyco

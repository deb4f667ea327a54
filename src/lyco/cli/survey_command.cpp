#include "lyco/cli/commands.h"
#include "lyco/cli/field_options.h"
#include "lyco/cli/outcomes.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/pipeline/options.h"
#include "lyco/report/survey_tables.h"
#include "lyco/run/survey.h"

namespace lyco {

Exit print_outcome(const SurveyResult& result, const fs::path& out) {
  const Totals& totals = result.totals;
  const int without_count = result.sums.without_count();
  fmt::print("{}\n{} fruit in {}\n", format_table(plot_summary(result)), result.sums.fruit_count,
             counted(totals.images - totals.failed(), "image"));
  if (result.both_faces_unmerged) fmt::print("{}\n", kBothFacesAdded);
  if (totals.failed() > 0) fmt::print("{} failed\n", counted(totals.failed(), "image"));
  if (without_count > 0) fmt::print("{} without a count\n", counted(without_count, "plot"));
  print_next_steps(totals, out);
  return totals.failed() == 0 && without_count == 0 ? Exit::kDone : Exit::kPartlyDone;
}

void add_survey_command(Program& program) {
  struct Arguments {
    fs::path run;
    fs::path out;
    SurveyOptions options;
    DetectorOptions detector;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](Progress& progress) {
    const SurveyResult result =
        survey(given->run, given->out, given->options, given->detector, progress);
    if (given->options.shard.empty()) return print_outcome(result, given->out);
    const Totals& totals = result.totals;
    fmt::print("Shard {}: {} in {}. `lyco merge` counts the fruit of all shards.\n",
               given->options.shard, counted(totals.fruit, "sighting"),
               counted(totals.images - totals.failed(), "image"));
    return totals.failed() > 0 ? Exit::kPartlyDone : Exit::kDone;
  };
  CLI::App& command =
      program.add_command(program.root(), "survey",
                          "Count each fruit along the rows once, and add them up for each plot",
                          "lyco survey run/ --plots layout.csv --out out", run);
  command
      .add_option("RUN", given->run,
                  "A video, a folder of videos, or a trolley's folder of images or recordings")
      ->required()
      ->type_name("");
  command.add_option("--out", given->out, "Folder for the tables and the report")
      ->required()
      ->type_name("DIR");
  add_options(command, fields_of(given->options));
  add_detector_options(command, given->detector);
}

}  // namespace lyco

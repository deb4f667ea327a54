#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/cli/finder_options.h"
#include "lyco/cli/outcomes.h"
#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/survey/survey.h"

namespace lyco {

Exit print_outcome(const Surveyed& surveyed, const fs::path& out) {
  fmt::print("{}\n{} fruit in {}\n", format_table(surveyed.plots.table), surveyed.fruit,
             counted(surveyed.frames - surveyed.failed_frames, "image"));
  if (surveyed.failed_frames > 0)
    fmt::print("{} failed\n", counted(surveyed.failed_frames, "image"));
  if (surveyed.plots.without_count > 0) {
    fmt::print("{} without a count\n", counted(surveyed.plots.without_count, "plot"));
  }
  fmt::print("Report: {}\n", (out / kReportName).string());
  const bool whole = surveyed.failed_frames == 0 && surveyed.plots.without_count == 0;
  return whole ? Exit::kDone : Exit::kPartlyDone;
}

namespace {

Exit run_survey(const SurveyOptions& options, std::optional<Shard> shard, Progress& progress) {
  if (!shard) return print_outcome(survey(options, progress), options.out);
  const Totals totals = survey_shard(options, *shard, progress);
  fmt::print("Shard {}/{}: {} in {}. `lyco merge` counts the fruit of all shards.\n", shard->number,
             shard->count, counted(totals.fruit, "sighting"),
             counted(totals.images - totals.failed, "image"));
  return totals.failed > 0 ? Exit::kPartlyDone : Exit::kDone;
}

void add_source_options(CLI::App& command, SurveyOptions& options) {
  command.add_option("--rig", options.source.rig, "The cameras; default: the run's rig.toml")
      ->type_name("FILE");
  command
      .add_option("--positions", options.source.positions,
                  "The log that places recordings; default: the run's positions.csv")
      ->type_name("FILE");
  command
      .add_option("--camera", options.source.camera,
                  "Which of the rig's cameras took a video or a recording")
      ->type_name("NAME");
  command
      .add_option("--distance", options.distance_mm,
                  "From the cameras to the near fruit, without depth; default: by parallax")
      ->check(between(50, 10'000))
      ->type_name("MM");
}

void add_plot_options(CLI::App& command, PlotOptions& plots) {
  command
      .add_option("--min-coverage", plots.min_coverage,
                  "A plot of which a smaller share was in view gets no count")
      ->check(between(0, 1))
      ->capture_default_str()
      ->type_name("X");
  command
      .add_option("--weight-factor", plots.weight_factor,
                  "Multiplies every weight; `lyco harvest` finds it")
      ->check(between(0.1, 10))
      ->capture_default_str()
      ->type_name("X");
  const auto set_date = [&plots](const std::string& text) {
    try {
      plots.date = parse_time(text).date;
    } catch (const Error& error) {
      throw CLI::ValidationError("--date", error.what());
    }
  };
  command
      .add_option_function<std::string>("--date", set_date,
                                        "The survey's date; default: from the frames' times")
      ->type_name("YYYY-MM-DD");
  add_choice(command, "--pictures,--overlays", plots.pictures,
             {{"none", KeptPictures::kNone},
              {"sample", KeptPictures::kSample},
              {"all", KeptPictures::kAll}},
             "Of which of the report's pictures to keep a small copy");
}

}  // namespace

void add_survey_command(Program& program) {
  const auto options = std::make_shared<SurveyOptions>();
  const auto shard = std::make_shared<std::optional<Shard>>();
  CLI::App& command = program.add_command(
      program.root(), "survey", "Count each fruit along the rows once, and sum them per plot",
      "lyco survey run/ --plots layout.csv --out out",
      [options, shard](Progress& progress) { return run_survey(*options, *shard, progress); });
  command
      .add_option(
          "RUN", options->source.run,
          "A folder with a frames.csv, with the paper's file names or with recordings; or a video")
      ->required()
      ->type_name("");
  command.add_option("--out", options->out, "Folder for the tables and the report")
      ->required()
      ->type_name("DIR");
  command
      .add_option("--plots", options->layout,
                  "The layout: plot,row,start_mm,end_mm; default: each row is a plot")
      ->type_name("FILE");
  add_source_options(command, *options);
  add_plot_options(command, options->plots);
  add_finder_options(command, options->finder);
  add_shard_option(command, *shard);
}

}  // namespace lyco

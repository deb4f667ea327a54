#include "lyco/cli/commands.h"
#include "lyco/cli/field_options.h"
#include "lyco/cli/outcomes.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/pipeline/options.h"
#include "lyco/run/detect.h"

namespace lyco {

void print_next_steps(const Totals& totals, const fs::path& out) {
  fmt::print("Report: {}\n", (out / kReportName).string());
  if (!totals.looks_unfamiliar()) return;
  fmt::print(
      "The model is less sure here than on the farms that it knows. To learn how far off\n"
      "it is, and to teach it: lyco review {}\n",
      out.string());
}

Exit print_outcome(const Totals& totals, const fs::path& out) {
  fmt::print("{} of fruit in {}: {} ripe, {} unripe\n", counted(totals.fruit, "sighting"),
             counted(totals.images - totals.failed(), "image"), totals.ripe, totals.unripe);
  for (std::size_t i = 0; i < totals.classes.size(); ++i) {
    const std::string& name = totals.classes[i].name;
    if (!names_fruit(name))
      fmt::print("{} of the class {}, which is no fruit\n", totals.by_class[i], name);
  }
  if (totals.rejected > 0) fmt::print("{} more rejected by depth\n", totals.rejected);
  if (totals.failed() > 0) fmt::print("{} failed\n", counted(totals.failed(), "image"));
  if (totals.from_footage)
    fmt::print("A fruit is sighted in many frames; `lyco survey` counts each once.\n");
  print_next_steps(totals, out);
  return totals.failed() > 0 ? Exit::kPartlyDone : Exit::kDone;
}

void add_detect_command(Program& program) {
  struct Arguments {
    std::vector<fs::path> inputs;
    fs::path out;
    DetectOptions options;
    DetectorOptions detector;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App& command = program.add_command(
      program.root(), "detect", "Find, outline, grade and count the fruit in photos",
      "lyco detect photos/ --out out", [given](Progress& progress) {
        return print_outcome(
            detect(given->inputs, given->out, given->options, given->detector, progress),
            given->out);
      });
  command
      .add_option("INPUT", given->inputs,
                  "Images, folders of images, videos or RealSense recordings")
      ->required()
      ->type_name("");
  command.add_option("--out", given->out, "Folder for the tables, masks and report")
      ->required()
      ->type_name("DIR");
  add_detector_options(command, given->detector);
  add_options(command, fields_of(given->options));
}

}  // namespace lyco

#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/cli/finder_options.h"
#include "lyco/cli/outcomes.h"
#include "lyco/core/text.h"
#include "lyco/detect/detect.h"
#include "lyco/formats/output_folder.h"

namespace lyco {

Exit print_outcome(const Totals& totals, const fs::path& out) {
  fmt::print("{} of fruit in {}: {} ripe, {} unripe\n", counted(totals.fruit, "sighting"),
             counted(totals.images - totals.failed, "image"), totals.ripe, totals.unripe);
  if (totals.rejected > 0) fmt::print("{} more rejected by depth\n", totals.rejected);
  if (totals.failed > 0) fmt::print("{} failed\n", counted(totals.failed, "image"));
  if (totals.from_footage) {
    fmt::print("A fruit is sighted in many frames; `lyco survey` counts each once.\n");
  }
  fmt::print("Report: {}\n", (out / kReportName).string());
  return totals.failed > 0 ? Exit::kPartlyDone : Exit::kDone;
}

void add_detect_command(Program& program) {
  const auto options = std::make_shared<DetectOptions>();
  CLI::App& command = program.add_command(
      program.root(), "detect", "Find, outline, grade and count the fruit in photos",
      "lyco detect photos/ --out out", [options](Progress& progress) {
        return print_outcome(detect(*options, progress), options->out);
      });
  command
      .add_option("INPUT", options->inputs,
                  "Images, folders to search for them, videos or RealSense recordings")
      ->required()
      ->type_name("");
  command.add_option("--out", options->out, "Folder for the tables, masks and report")
      ->required()
      ->type_name("DIR");
  add_finder_options(command, options->finder);
  command.add_option("--depth", options->depth, "Aligned depth images, paired with colour by name")
      ->type_name("DIR");
  command
      .add_option("--rig", options->rig,
                  "The cameras: cut-offs for the row behind, and intrinsics for sizes")
      ->type_name("FILE");
  command
      .add_option("--camera", options->camera,
                  "Which of the rig's cameras took the images, where their names do not say")
      ->needs("--rig")
      ->type_name("NAME");
  add_choice(command, "--overlays", options->overlays,
             {{"none", Overlays::kNone}, {"sample", Overlays::kSample}, {"all", Overlays::kAll}},
             "Which images to draw the outlines on");
  add_shard_option(command, options->shard);
}

}  // namespace lyco

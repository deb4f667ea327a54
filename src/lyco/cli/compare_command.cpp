#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/cli/field_options.h"
#include "lyco/io/output_folder.h"
#include "lyco/report/study_output.h"
#include "lyco/run/compare.h"

namespace lyco {
namespace {

Exit run_comparison(const CompareOptions& options, Progress& progress) {
  fmt::print("{}\n", format_table(study_summary(compare(options, progress))));
  fmt::print("Report: {}\n", (options.out / kReportName).string());
  return Exit::kDone;
}

}  // namespace

void add_compare_command(Program& program) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& command = program.add_command(
      program.root(), "compare",
      "Score several models on the same labels, as in the paper by Afonso et al. 2020",
      "lyco compare --truth val_2class.JSON --model classical --model R50=r50/model.safetensors "
      "--depth Depth --out study",
      [options](Progress& progress) { return run_comparison(*options, progress); });
  command.add_option("--truth", options->truth, "The labels to test on")
      ->required()
      ->type_name("LABELS");
  command.add_option("--out", options->out, "Folder for the tables and the report")
      ->required()
      ->type_name("DIR");
  command
      .add_option("--model", options->models,
                  "fast, accurate, open, classical, or a file from `lyco train`. You may give this "
                  "several times")
      ->capture_default_str()
      ->type_name("[NAME=]MODEL");
  command
      .add_option("--train", options->train,
                  "The training labels. They are only counted, for the table of labels")
      ->type_name("LABELS");
  command
      .add_option("--depth", options->depth,
                  "Depth images. Each model is then also scored without the row behind")
      ->type_name("DIR");
  command
      .add_option("--rig", options->rig,
                  "A rig.toml that says where the row behind starts; default: the paper's values, "
                  "which are not confirmed")
      ->needs("--depth")
      ->type_name("FILE");
  command
      .add_option("--camera", options->camera,
                  "Which of the rig's cameras took the images, if their names do not say")
      ->needs("--rig")
      ->type_name("NAME");
  command.add_option("--example", options->example, "The image to draw each method's outlines on")
      ->type_name("NAME");
  std::vector<Field> fields = fields_of(options->detector);
  std::erase_if(fields, [](const Field& field) {
    return field.name == std::string_view("model") || field.name == std::string_view("detections");
  });
  add_options(command, fields);
  command.get_option("--ripe-by")
      ->description(
          "Call a fruit ripe by the model's class (default, if it has two classes), or by colour "
          "(more than half of it is red)");
  add_class_options(command, options->classes);
  command.remove_option(command.get_option("--classes"));  // The study has both schemes.
  add_read_options(command, options->read);
}

}  // namespace lyco

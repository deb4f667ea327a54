#include "lyco/cli/commands.h"
#include "lyco/core/error.h"
#include "lyco/detect/options.h"
#include "lyco/io/installation.h"
#include "lyco/net/architectures.h"
#include "lyco/net/model_file.h"
#include "lyco/onnx/entry.h"

namespace lyco {
namespace {

struct ExportOptions {
  std::string model;
  fs::path out;
  std::optional<double> min_score;
};

Exit run_export(const ExportOptions& options) {
  if (extension_of(options.out) != ".onnx")
    throw UsageError("--out {}: must end in .onnx", options.out.string());
  if (options.model == kClassicalName)
    throw Error("classical: is no network, so it cannot be exported");
  Model model = load_model(options.model).model;
  if (head_of(model) == Head::kRegions) {
    throw Error(
        "{}: is a Mask R-CNN; only the bundled models and those trained from them can be exported",
        options.model);
  }
  model.min_score = options.min_score.value_or(model.min_score);
  std::string bytes;
  within("export", [&] {
    module_entry<decltype(lyco_encode_onnx)>("onnx", "lyco_encode_onnx")(model, bytes);
  });
  fs::create_directories(fs::absolute(options.out).parent_path());
  write_file(options.out, bytes);
  fmt::print("Wrote {}. Give it RGB images scaled to a long side of {} pixels.\n",
             options.out.string(), model.size);
  return Exit::kDone;
}

}  // namespace

void add_export_command(Program& program) {
  const auto options = std::make_shared<ExportOptions>();
  CLI::App& command = program.add_command(
      program.root(), "export", "Save a model as an ONNX file, which other programs can run",
      "lyco export fast --out fast.onnx",
      [options](Progress& /*progress*/) { return run_export(*options); });
  command
      .add_option("MODEL", options->model,
                  "fast, accurate, open, or a model that was trained from one of them")
      ->required()
      ->type_name("");
  command.add_option("--out", options->out, "The file to write")
      ->required()
      ->type_name("FILE.onnx");
  command
      .add_option("--min-score", options->min_score,
                  "The file keeps the fruit with at least this score; default: the model's")
      ->check(between(0, 1))
      ->type_name("X");
}

}  // namespace lyco

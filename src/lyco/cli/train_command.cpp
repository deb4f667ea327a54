#include <fmt/format.h>

#include "lyco/cli/commands.h"
#include "lyco/net/architectures.h"

namespace lyco {

void add_train_command(Program& program,
                       std::function<Exit(const TrainOptions&, Progress&)> action) {
  const auto options = std::make_shared<TrainOptions>();
  CLI::App& command = program.add_command(
      program.root(), "train", "Fine-tune a model on your labels, or train a new one",
      "lyco train --train labels/ --out my-model",
      [options, action = std::move(action)](Progress& progress) {
        return action(*options, progress);
      });

  command.add_option("--train", options->train, "Labels to learn from; may be repeated")
      ->required()
      ->type_name("LABELS");
  command
      .add_option("--shares", options->shares,
                  "How much to learn from each --train; default: by their sizes")
      ->delimiter(',')
      ->check(between(0.001, 1e6))
      ->type_name("X,");
  command
      .add_option("--val", options->val,
                  "Labels to validate on; default: some of the first --train")
      ->type_name("LABELS");
  command
      .add_option("--out", options->out, "Folder for the model; an unfinished run there is resumed")
      ->required()
      ->type_name("DIR");
  std::vector<std::string> architectures;
  for (const Architecture& one : lyco::architectures()) architectures.emplace_back(one.name);
  command
      .add_option("--arch", options->architecture,
                  fmt::format("Start a new model: {}. All but fast start from ImageNet weights",
                              fmt::join(architectures, ", ")))
      ->check(CLI::IsMember(architectures).description(""))
      ->type_name("NAME");
  command
      .add_option("--init", options->init,
                  "Start from this model, torchvision Mask R-CNN or ResNet (a file, or OWNER/MODEL "
                  "on the Hugging Face hub), or from `random`; with no --arch either, from fast")
      ->type_name("NAME|FILE");
  add_choice(
      command, "--recipe", options->recipe,
      {{"quick", RecipeName::kQuick}, {"full", RecipeName::kFull}, {"paper", RecipeName::kPaper}},
      fmt::format("lyco's own; the same without holding to what --init knows; or for Mask R-CNN "
                  "the paper's {} steps of SGD",
                  kPaperIterations));
  CLI::Option* minutes =
      command
          .add_option("--minutes", options->minutes,
                      fmt::format("Train for so long; default: {} from a model, {} for a new one",
                                  kFineTuningMinutes, kFromScratchMinutes))
          ->check(between(0.001, 1e6))
          ->type_name("N");
  command
      .add_option("--iterations", options->iterations,
                  "Train for so many steps, which gives repeatable weights")
      ->check(between(0, 1e9))
      ->excludes(minutes)
      ->type_name("N");
  command
      .add_option("--size", options->size, "The network's long side; default: the starting model's")
      ->check(between(kMinNetworkSize, kMaxNetworkSize))
      ->type_name("N");
  command.add_option("--pace", options->pace, "Multiplies the learning rates; less forgets less")
      ->check(between(0.001, 10))
      ->capture_default_str()
      ->type_name("X");
  add_class_options(command, options->classes);
  command
      .add_option("--ripe-classes", options->ripe_classes,
                  "Default: those named ripe, red, fully_ripened or the like")
      ->delimiter(',')
      ->type_name("NAME,");
  command
      .add_option("--ungraded-classes", options->ungraded_classes,
                  "Classes that say nothing of ripeness, and teach only finding")
      ->delimiter(',')
      ->type_name("NAME,");
  command
      .add_option("--grade-by-colour", options->graded_by_colour,
                  "Classes whose outlined fruit get their ripeness from their colour by daylight")
      ->delimiter(',')
      ->type_name("NAME,");
  command
      .add_option("--teacher", options->teacher,
                  "A model that outlines loose boxes; where they disagree, nothing is learnt")
      ->type_name("NAME|FILE");
  add_read_options(command, options->read);
  command.add_option("--seed", options->seed, "Of the weights and the crops")
      ->capture_default_str()
      ->type_name("N");
  add_choice(command, "--device", options->device, {{"cpu", Device::kCpu}, {"cuda", Device::kCuda}},
             "Where the network runs");
  command
      .add_option("--licence", options->licence,
                  "Stored in the model; default: the starting model's")
      ->type_name("TEXT");
  command.add_flag("--overwrite", options->overwrite,
                   "Replace a model or another unfinished run in DIR");
}

}  // namespace lyco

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

  command
      .add_option("--train", options->train,
                  "Labels to learn from. You may give this several times")
      ->required()
      ->type_name("LABELS");
  command
      .add_option(
          "--shares", options->shares,
          "How much to learn from each --train, one number for each; default: by their sizes")
      ->delimiter(',')
      ->check(between(0.001, 1e6))
      ->type_name("X,");
  command
      .add_option("--val", options->val,
                  "Labels to test the model on, without learning from them; default: the val split "
                  "of a YOLO set, or else a part of the first --train")
      ->type_name("LABELS");
  command
      .add_option("--out", options->out,
                  "Folder for the model. If it holds an unfinished run, lyco resumes that")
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
                  "What to start from: a lyco model or checkpoint, a torchvision Mask R-CNN or a "
                  "ResNet (a file, or OWNER/MODEL on the Hugging Face hub), or `random`; default "
                  "without --arch: fast")
      ->type_name("NAME|FILE");
  add_choice(
      command, "--recipe", options->recipe,
      {{"quick", RecipeName::kQuick}, {"full", RecipeName::kFull}, {"paper", RecipeName::kPaper}},
      fmt::format("quick: lyco's usual training. full: train the --init model like a new one. "
                  "paper: train Mask R-CNN for {} steps, as in Afonso et al. 2020",
                  kPaperIterations));
  CLI::Option* minutes =
      command
          .add_option("--minutes", options->minutes,
                      fmt::format("How long to train; default: {} to fine-tune, {} for a new model",
                                  kFineTuningMinutes, kFromScratchMinutes))
          ->check(between(0.001, 1e6))
          ->type_name("N");
  command
      .add_option(
          "--iterations", options->iterations,
          "Train for N steps instead. On one machine's CPU, this gives the same model every time")
      ->check(between(0, 1e9))
      ->excludes(minutes)
      ->type_name("N");
  command
      .add_option("--size", options->size,
                  "Scale each image to this long side; default: the starting model's")
      ->check(between(kMinNetworkSize, kMaxNetworkSize))
      ->type_name("N");
  command
      .add_option("--pace", options->pace,
                  "Multiply the learning rates by this. With a lower value, the model forgets less "
                  "and learns less")
      ->check(between(0.001, 10))
      ->capture_default_str()
      ->type_name("X");
  add_class_options(command, options->classes);
  command
      .add_option(
          "--ripe-classes", options->ripe_classes,
          "Which classes are ripe; default: those with a name like ripe, red or fully_ripened")
      ->delimiter(',')
      ->type_name("NAME,");
  command
      .add_option("--ungraded-classes", options->ungraded_classes,
                  "Classes that do not say whether a fruit is ripe. They only teach the model to "
                  "find fruit")
      ->delimiter(',')
      ->type_name("NAME,");
  command
      .add_option("--grade-by-colour", options->graded_by_colour,
                  "For these classes, take each fruit's ripeness from its colour. This needs "
                  "outlines and daylight")
      ->delimiter(',')
      ->type_name("NAME,");
  command
      .add_option("--teacher", options->teacher,
                  "A model that outlines the fruit in roughly drawn boxes. Where it disagrees with "
                  "the boxes, nothing is learnt")
      ->type_name("NAME|FILE");
  add_read_options(command, options->read);
  command
      .add_option("--seed", options->seed, "Another number gives other random choices in training")
      ->capture_default_str()
      ->type_name("N");
  add_choice(command, "--device", options->device, {{"cpu", Device::kCpu}, {"cuda", Device::kCuda}},
             "Where the network runs");
  command
      .add_option("--licence", options->licence,
                  "The licence to store in the model; default: the starting model's")
      ->type_name("TEXT");
  command.add_flag("--overwrite", options->overwrite,
                   "Replace a finished model in --out, or an unfinished run with other settings");
}

}  // namespace lyco

#include <fmt/ranges.h>

#include <ranges>

#include "lyco/cli/commands.h"
#include "lyco/core/text.h"
#include "lyco/io/labels/check.h"
#include "lyco/io/labels/pack.h"
#include "lyco/io/labels/split.h"
#include "lyco/io/labels/writer.h"
#include "lyco/report/label_stats.h"

namespace lyco {
namespace {

struct DataOptions {
  fs::path source;
  ReadOptions read;
  ClassOptions classes;
  LabelFormat format = LabelFormat::kCoco;
  SplitOptions split;
  int size = 800;
  fs::path out;
};

Labels load(const DataOptions& options, Progress& progress) {
  Labels labels = read_labels(options.source, options.read, progress);
  if (const auto subsets = subsets_of(options.source, options.read);
      !options.read.subset && subsets.size() > 1) {
    progress.note(fmt::format("Taking the splits {} together; --split chooses one.",
                              fmt::join(subsets | std::views::transform(subset_name), ", ")));
  }
  apply_class_options({&labels}, options.classes);
  return labels;
}

std::string extent_of(const Labels& labels) {
  return fmt::format("{} fruit in {}", labels.fruit_count(),
                     counted(labels.images.size(), "image"));
}

void save(const Labels& labels, LabelFormat format, const fs::path& path, Progress& progress) {
  write_labels(labels, format, path, progress);
  fmt::print("Wrote {} to {}\n", extent_of(labels), path.string());
}

Exit convert(const DataOptions& options, Progress& progress) {
  const bool into_folder = options.format == LabelFormat::kCoco &&
                           (fs::is_directory(options.out) || !options.out.has_filename());
  save(load(options, progress), options.format,
       into_folder ? options.out / "annotations.json" : options.out, progress);
  return Exit::kDone;
}

Exit check(const DataOptions& options, Progress& /*progress*/) {
  const Labels labels = inspect_labels(options.source, options.read);
  const std::vector<Finding> findings = check_labels(labels);
  for (const auto& [fault, message] : findings) {
    fmt::print("{}: {}\n", fault ? "fault" : "warning", message);
  }
  const std::size_t faults = std::ranges::count_if(findings, &Finding::fault);
  fmt::print("{}: {}, {}\n", extent_of(labels), counted(faults, "fault"),
             counted(findings.size() - faults, "warning"));
  return faults > 0 ? Exit::kPartlyDone : Exit::kDone;
}

Exit stats(const DataOptions& options, Progress& progress) {
  fmt::print("{}", format_table(label_stats(load(options, progress))));
  return Exit::kDone;
}

Exit split(const DataOptions& options, Progress& progress) {
  const Split sides = split_labels(load(options, progress), options.split);
  require_vacant(options.out / "val.json");
  save(sides.train, LabelFormat::kCoco, options.out / "train.json", progress);
  save(sides.val, LabelFormat::kCoco, options.out / "val.json", progress);
  return Exit::kDone;
}

Exit pack(const DataOptions& options, Progress& progress) {
  const Labels labels = load(options, progress);
  pack_labels(labels, options.size, options.out);
  fmt::print("Wrote {} to {}\n", extent_of(labels), (options.out / "annotations.json").string());
  return Exit::kDone;
}

}  // namespace

void add_data_commands(Program& program) {
  CLI::App& data = *program.root()
                        .add_subcommand("data", "Convert, check, count, split or pack labels")
                        ->require_subcommand(1);
  data.footer("Example:\n  lyco data check labels/");
  const auto options = std::make_shared<DataOptions>();
  const auto add = [&](const char* name, const char* summary, const char* arguments,
                       auto* action) -> CLI::App& {
    CLI::App& command =
        program.add_command(data, name, summary, fmt::format("lyco data {} {}", name, arguments),
                            [=](Progress& progress) { return action(*options, progress); });
    command
        .add_option("LABELS", options->source,
                    "A COCO, CVAT or data.yaml file, or a labelme, YOLO or Pascal VOC folder")
        ->required()
        ->type_name("");
    add_read_options(command, options->read);
    add_split_option(command, options->read, "Which split of a YOLO set to take; default: all");
    if (action != check) add_class_options(command, options->classes);
    return command;
  };

  CLI::App& to = add("convert", "Write labels in another format",
                     "out/detections.json --to labelme --out to-correct", convert);
  add_choice(to, "--to", options->format,
             {{"coco", LabelFormat::kCoco},
              {"labelme", LabelFormat::kLabelme},
              {"yolo", LabelFormat::kYolo}},
             "The format to write")
      ->required()
      ->default_str("");
  to.add_option("--out", options->out, "A new file for COCO, or a new folder for the other formats")
      ->required()
      ->type_name("PATH");

  add("check", "List every mistake in labels and their images", "labels/", check);
  add("stats", "Count images and fruit by camera and class", "labels/", stats);

  CLI::App& sides = add("split", "Split labels into train.json and val.json",
                        "labels/ --out split --neighbours 5", split);
  sides.add_option("--out", options->out, "Folder for the two COCO files")
      ->required()
      ->type_name("DIR");
  sides
      .add_option("--val-share", options->split.val_share,
                  "The share of each camera's images that goes to val.json; default: a third")
      ->check(between(0.001, 0.999))
      ->type_name("X");
  sides
      .add_option(
          "--neighbours", options->split.neighbours,
          "Keep groups of N frames together, in order of name, because they show the same plants")
      ->check(between(1, 1e6))
      ->capture_default_str()
      ->type_name("N");
  sides.add_option("--seed", options->split.seed, "Another seed gives another split")
      ->capture_default_str()
      ->type_name("N");

  CLI::App& packed = add(
      "pack", "Copy labels and their images into one folder, shrunk to the size that training uses",
      "labels/ --out packed", pack);
  packed.add_option("--out", options->out, "A new folder")->required()->type_name("DIR");
  packed
      .add_option("--size", options->size,
                  "Shrink images to this long side. Use at least the model's --size")
      ->check(between(32, 4096))
      ->capture_default_str()
      ->type_name("N");
}

}  // namespace lyco

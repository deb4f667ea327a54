#include "lyco/cli/program.h"

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <csignal>
#include <cstdio>
#include <opencv2/core/utility.hpp>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "lyco/cli/terminal.h"
#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/core/version.h"

namespace lyco {
namespace {

void prepare_process() {
  // Images run side by side, so OpenCV must not split each among the cores as well.
  cv::setNumThreads(0);
  // A file-size limit then fails a write, as a full disk does, and does not kill the process.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // By default every image and feature map is mapped afresh, and page faults outweigh the work.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // NOLINT(concurrency-mt-unsafe): no thread has started.
  mallopt(M_TOP_PAD, 64 << 20);         // NOLINT(concurrency-mt-unsafe)
#endif
}

int fail(Exit status, std::string_view message) {
  fmt::print(stderr, "lyco: {}\n", message);
  return static_cast<int>(status);
}

/// What a command prints waits in a buffer, so a full disk shows only when that is flushed.
int flushed(int status) {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  return fail(Exit::kFailed, "standard output: cannot be written; the disk may be full");
}

}  // namespace

Program::Program()
    : app_("Finds, outlines, grades and counts tomatoes in greenhouse images.", "lyco") {
  app_.set_version_flag("--version", fmt::format("lyco {}", kVersion));
  app_.require_subcommand(0, 1);
  app_.footer("Example:\n  lyco detect photos/ --out out");
  app_.get_formatter()->column_width(32);
  app_.get_formatter()->right_column_width(66);
  app_.get_formatter()->enable_footer_formatting(false);
}

CLI::App& Program::add_command(CLI::App& parent, const std::string& name,
                               const std::string& summary, const std::string& example,
                               Action action) {
  CLI::App& command = *parent.add_subcommand(name, summary);
  command.footer("Example:\n  " + example);
  command.add_option("--threads", threads_, "Use at most N cores; default: all")
      ->check(between(1, 4096))
      ->type_name("N");
  command.callback([this, action = std::move(action)] { chosen_ = action; });
  return command;
}

int Program::run(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
    if (!chosen_) throw UsageError("a command is needed\n\n{}", app_.help());
    prepare_process();
    const int cores = tbb::info::default_concurrency();
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                    threads_ > 0 ? std::min(threads_, cores) : cores);
    TerminalProgress progress;
    return flushed(static_cast<int>(chosen_(progress)));
  } catch (const CLI::Success& request) {
    return flushed(app_.exit(request));
  } catch (const CLI::ExtrasError&) {
    return fail(Exit::kUsage, fmt::format("{} is not understood; see --help",
                                          fmt::join(app_.remaining(true), " ")));
  } catch (const CLI::ParseError& error) {
    return fail(Exit::kUsage, fmt::format("{}; see --help", error.what()));
  } catch (const UsageError& error) {
    return fail(Exit::kUsage, error.what());
  } catch (const std::exception& error) {
    return fail(Exit::kFailed, error.what());
  }
}

CLI::Validator between(double low, double high) {
  const auto check = [=](const std::string& text) -> std::string {
    const std::optional<double> value = parse_number(text);
    if (value && *value >= low && *value <= high) return "";
    return fmt::format("{} is not a number from {} to {}", text, low, high);
  };
  return {check, ""};
}

void add_read_options(CLI::App& command, ReadOptions& options) {
  command
      .add_option("--images", options.image_folder,
                  "Where the images are, if not beside the labels")
      ->type_name("DIR");
  command.add_flag("--crowd-as-fruit", options.crowd_as_fruit,
                   "Take regions marked iscrowd as single fruit");
}

void add_split_option(CLI::App& command, ReadOptions& options, const std::string& help) {
  std::vector<std::pair<std::string, Subset>> choices;
  for (const Subset subset : {Subset::kTrain, Subset::kVal, Subset::kTest, Subset::kAll}) {
    choices.emplace_back(subset_name(subset), subset);
  }
  add_choice(command, "--split", options.subset, choices, help);
}

void add_class_options(CLI::App& command, ClassOptions& options) {
  add_choice(
      command, "--classes", options.scheme,
      {{"labels", ClassScheme::kLabels}, {"one", ClassScheme::kOne}, {"two", ClassScheme::kTwo}},
      "labels: keep the classes. one: merge them all. two: ripe if more than half of the fruit is "
      "red, and otherwise unripe");
  const auto assign = [&options](const std::vector<std::string>& pairs) {
    for (const std::string_view pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string_view::npos) {
        throw UsageError("--class-map: \"{}\" is not OLD=NEW", pair);
      }
      options.renames[std::string(trim(pair.substr(0, equals)))] = trim(pair.substr(equals + 1));
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--class-map", assign,
                                                     "Rename or merge classes; OLD= leaves one out")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("OLD=NEW,");
}

}  // namespace lyco

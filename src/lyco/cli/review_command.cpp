#include <semaphore.h>

#include <csignal>
#include <cstdlib>

#include "lyco/cli/commands.h"
#include "lyco/review/review.h"

namespace lyco {
namespace {

sem_t interruptions;

/// Until Ctrl+C, a polite kill, or the terminal's closing.
void announce_and_wait(const std::string& address, bool open_browser, Progress& progress) {
  sem_init(&interruptions, 0, 0);
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    std::ignore = std::signal(number, [](int /*number*/) { sem_post(&interruptions); });
  fmt::print("{}\n", address);
  std::ignore = std::fflush(stdout);
  progress.note("Open that address in a browser. Every edit is saved at once; Ctrl+C ends.");
  if (open_browser) {
    const std::string command = fmt::format("setsid xdg-open '{}' >/dev/null 2>&1 &", address);
    // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): no user wrote the address.
    std::ignore = std::system(command.c_str());
  }
  while (sem_wait(&interruptions) != 0) {
  }
  std::ignore = std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void add_review_command(Program& program) {
  struct Arguments {
    ReviewOptions options;
    bool no_browser = false;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App& command = program.add_command(
      program.root(), "review", "Check and correct the results in a browser, and teach the model",
      "lyco review out", [given](Progress& progress) {
        serve_review(given->options, [&](const std::string& address) {
          announce_and_wait(address, !given->no_browser, progress);
        });
        return Exit::kDone;
      });
  command.add_option("DIR", given->options.folder, "The output folder of detect or survey")
      ->required()
      ->type_name("");
  command.add_option("--port", given->options.port, "On 127.0.0.1; default: any free one")
      ->check(between(0, 65'535))
      ->type_name("N");
  command.add_flag("--no-browser", given->no_browser, "Only print the page's address");
  command
      .add_option("--images", given->options.images,
                  "The folder of the photos or videos, if they have moved")
      ->type_name("DIR");
  command
      .add_option("--model", given->options.model,
                  "The model that outlines added fruit and is taught; default: the run's")
      ->type_name("NAME|FILE");
}

}  // namespace lyco

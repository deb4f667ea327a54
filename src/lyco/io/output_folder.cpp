#include "lyco/io/output_folder.h"

#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/core/version.h"

namespace lyco {
namespace {

/// Also names the command that has published there, should run.json go missing.
constexpr const char* kLockName = ".lyco-lock";
constexpr const char* kStagingName = ".lyco-staging";
/// Earlier results wait here while new ones move in.
constexpr const char* kRetiredName = "retired";

struct Results {
  std::string command;
  std::optional<std::vector<std::string>> files;  ///< Unknown without a run.json.

  bool holds(const std::string& name) const {
    return !command.empty() && (!files || std::ranges::count(*files, name) > 0);
  }
};

Results results_in(const fs::path& folder) {
  const auto text_of = [&](const char* name) {
    return fs::is_regular_file(folder / name) ? read_file(folder / name) : "";
  };
  const Json run = Json::parse(text_of(kRunName), nullptr, /*allow_exceptions=*/false);
  if (!run.is_object() || !run.contains("lyco_version")) return {.command = text_of(kLockName)};
  return {run.value("command", ""), run.value("files", std::vector<std::string>())};
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, std::string command, std::vector<std::string> names)
    : path_(std::move(path)),
      command_(std::move(command)),
      names_(std::move(names)),
      staging_(path_ / kStagingName),
      lock_(nullptr, std::fclose) {
  std::error_code error;
  fs::create_directories(path_, error);
  lock_.reset(std::fopen((path_ / kLockName).c_str(), "a"));
  if (!lock_) {
    throw Error("{}: cannot be written: {}", path_.string(),
                error ? error.message() : std::generic_category().message(errno));
  }
  // Some network file systems have no locks; only a lock that is held stops the run.
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("{}: is in use by another lyco; wait for it, or choose another --out",
                path_.string());
  }
  if (results_in(staging_).command == command_) move_in();
  require_own_names();
  fs::remove_all(staging_);
  fs::create_directory(staging_);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  if (!fs::exists(staging_ / kRunName, ignored)) fs::remove_all(staging_, ignored);
}

void OutputFolder::publish(Json details) {
  std::vector<std::string> written = names_;
  std::erase_if(written, [&](const std::string& name) { return !fs::exists(staged(name)); });
  details.update({{"command", command_},
                  {"lyco_version", kVersion},
                  {"format_version", kResultsFormatVersion},
                  {"files", written}});
  write_file(staged(kRunName), to_text(details, 2) + "\n");
  move_in();
  discard_journal(path_);
}

/// After a kill at any point, calling this again finishes the job.
void OutputFolder::move_in() const {
  const Results fresh = results_in(staging_);
  fs::create_directory(staging_ / kRetiredName);
  write_plainly(path_ / kLockName, command_);
  fs::remove(path_ / kRunName);
  for (const std::string& name : names_) {
    const bool waiting = fs::exists(staged(name));
    if (fs::exists(path_ / name) && (waiting || !fresh.holds(name))) {
      fs::rename(path_ / name, staging_ / kRetiredName / name);
    }
    if (waiting) fs::rename(staged(name), path_ / name);
  }
  fs::rename(staged(kRunName), path_ / kRunName);
}

void OutputFolder::require_own_names() const {
  const Results earlier = results_in(path_);
  if (!earlier.command.empty() && earlier.command != command_) {
    throw Error("{}: holds the results of `lyco {}`; choose another --out", path_.string(),
                earlier.command);
  }
  std::vector<std::string> names = names_;
  if (earlier.command.empty()) names.emplace_back(kRunName);
  for (const std::string& name : names) {
    if (fs::exists(path_ / name) && !earlier.holds(name)) {
      throw Error(
          "{}: would be replaced, but `lyco {}` did not write it; move it, or "
          "choose another --out",
          (path_ / name).string(), command_);
    }
  }
}

void discard_journal(const fs::path& folder) {
  for (const char* suffix : {"-wal", "-journal", ""})
    fs::remove(folder / fmt::format("{}{}", kJournalName, suffix));
}

bool is_overlay_folder(const fs::path& folder) {
  return (folder.filename() == kOverlaysName || folder.filename() == "pictures") &&
         !results_in(folder.parent_path()).command.empty();
}

}  // namespace lyco

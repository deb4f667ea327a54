#include "lyco/formats/output_folder.h"

#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/core/version.h"

namespace lyco {
namespace {

constexpr const char* kLockName = ".lyco-lock";
constexpr const char* kStagingName = ".lyco-staging";
/// Earlier results wait here while new ones move in.
constexpr const char* kRetiredName = "retired";

struct Results {
  std::string command;
  std::vector<std::string> files;
};

/// The complete results that `folder` holds, by its run.json; nothing if there are none.
Results results_in(const fs::path& folder) {
  if (!fs::is_regular_file(folder / kRunName)) return {};
  const Json run = Json::parse(read_file(folder / kRunName), nullptr, /*allow_exceptions=*/false);
  if (!run.is_object() || !run.contains("lyco_version")) return {};
  return {run.value("command", ""), run.value("files", std::vector<std::string>())};
}

/// Replaces the results in `folder` by the complete set in `staging`. After a kill at any point,
/// calling it again finishes the job.
void move_in(const fs::path& staging, const fs::path& folder) {
  const fs::path retired = staging / kRetiredName;
  fs::create_directory(retired);
  const auto move_files = [](const Results& results, const fs::path& from, const fs::path& to) {
    for (const fs::path name : results.files) {
      if (fs::exists(from / name.filename()))
        fs::rename(from / name.filename(), to / name.filename());
    }
  };
  if (fs::exists(folder / kRunName)) fs::rename(folder / kRunName, retired / kRunName);
  move_files(results_in(retired), folder, retired);
  fs::remove(retired / kRunName);
  move_files(results_in(staging), staging, folder);
  fs::rename(staging / kRunName, folder / kRunName);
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
  if (fs::exists(staging_ / kRunName)) move_in(staging_, path_);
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
  move_in(staging_, path_);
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
    if (fs::exists(path_ / name) && std::ranges::count(earlier.files, name) == 0) {
      throw Error(
          "{}: would be replaced, but is not part of a finished `lyco {}`; move it, or "
          "choose another --out",
          (path_ / name).string(), command_);
    }
  }
}

bool is_overlay_folder(const fs::path& folder) {
  return folder.filename() == kOverlaysName && !results_in(folder.parent_path()).command.empty();
}

}  // namespace lyco

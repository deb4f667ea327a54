#include "lyco/io/output_folder.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/core/version.h"
#include "lyco/io/review_files.h"

namespace lyco {
namespace {

constexpr const char* kStagingName = ".lyco-staging";
/// Lists the files that lyco wrote in subfolders, each ended by a zero byte.
constexpr const char* kContentsName = ".lyco-files";

struct Results {
  std::string command;
  std::optional<std::vector<std::string>> files;  ///< Unknown without a run.json.
  std::optional<std::set<fs::path>> contents;     ///< Of its subfolders. Unknown for lyco 0.1.0.

  bool holds(const std::string& name) const {
    return !command.empty() && (!files || std::ranges::count(*files, name) > 0);
  }

  /// `file` lies in a subfolder.
  bool wrote(const fs::path& file) const {
    return contents ? contents->contains(file) : holds(file.begin()->string());
  }
};

std::optional<std::set<fs::path>> contents_in(const fs::path& folder) {
  if (!fs::is_regular_file(folder / kContentsName)) return std::nullopt;
  std::istringstream list(read_file(folder / kContentsName));
  std::set<fs::path> files;
  for (std::string name; std::getline(list, name, '\0');) {
    const fs::path file = fs::path(name).lexically_normal();
    if (file.has_parent_path()) files.insert(file);
  }
  return files;
}

Results results_in(const fs::path& folder) {
  const auto text_of = [&](const char* name) {
    return fs::is_regular_file(folder / name) ? read_file(folder / name) : "";
  };
  Results results{.command = text_of(kLockName), .contents = contents_in(folder)};
  const Json run = Json::parse(text_of(kRunName), nullptr, /*allow_exceptions=*/false);
  if (!run.is_object() || !run.contains("lyco_version")) return results;
  results.command = run.value("command", "");
  results.files = run.value("files", std::vector<std::string>());
  return results;
}

/// A folder is merged into the one that is there.
void move_into_place(const fs::path& from, const fs::path& to) {
  if (!fs::is_directory(from) || !fs::is_directory(to)) {
    fs::rename(from, to);
    return;
  }
  const std::vector<fs::path> entries(fs::directory_iterator(from), {});
  for (const fs::path& entry : entries) move_into_place(entry, to / entry.filename());
}

[[noreturn]] void refuse_to_replace(const fs::path& file, const std::string& command) {
  throw Error(
      "{}: would be replaced, but `lyco {}` did not write it; move it, or choose another --out",
      file.string(), command);
}

/// Edits belong to the results that they were made on. They are a user's work, so they are kept.
void set_review_aside(const fs::path& folder) {
  if (!fs::exists(folder / kEditLogName)) return;
  int number = 1;
  const auto aside = [&] { return folder / fmt::format("{}-{}", kReviewName, number); };
  while (fs::exists(aside())) ++number;
  fs::rename(folder / kReviewName, aside());
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, std::string command, std::vector<std::string> names)
    : path_(std::move(path)),
      command_(std::move(command)),
      names_(std::move(names)),
      staging_(path_ / kStagingName),
      lock_(path_) {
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
  // The inputs are as they were typed, and `lyco review` has to find them again.
  if (details.contains("inputs")) details["started_in"] = fs::proximate(fs::current_path(), path_);
  stage_contents();
  write_file(staged(kRunName), to_text(details, 2) + "\n");
  move_in();
  discard_journal(path_);
}

void OutputFolder::stage_contents() const {
  const Results earlier = results_in(path_);
  std::set<std::string> files;
  for (const std::string& name : names_) {
    if (!fs::is_directory(staged(name))) continue;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staged(name))) {
      if (entry.is_directory()) continue;
      const fs::path file = entry.path().lexically_relative(staging_);
      if (!earlier.wrote(file) && fs::exists(path_ / file))
        refuse_to_replace(path_ / file, command_);
      files.insert(file.string());
    }
  }
  std::string list;
  for (const std::string& file : files) list += file + '\0';
  write_file(staged(kContentsName), list);
}

void OutputFolder::remove_stale_contents() const {
  const auto fresh = contents_in(staging_);
  const auto earlier = contents_in(path_);
  if (!fresh || !earlier) return;
  for (const fs::path& file : *earlier) {
    if (fresh->contains(file) || std::ranges::count(names_, file.begin()->string()) == 0) continue;
    // With the file go the folders that it leaves empty.
    std::error_code not_empty;
    for (fs::path gone = file; !gone.empty() && !not_empty; gone = gone.parent_path()) {
      if (gone != file && fs::is_symlink(path_ / gone)) break;
      fs::remove(path_ / gone, not_empty);
    }
  }
}

/// After a kill at any point, calling this again finishes the job.
void OutputFolder::move_in() const {
  const Results fresh = results_in(staging_);
  write_plainly(path_ / kLockName, command_);  // Should run.json go missing.
  set_review_aside(path_);
  fs::remove(path_ / kRunName);
  remove_stale_contents();
  for (const std::string& name : names_) {
    if (fs::exists(staged(name))) {
      move_into_place(staged(name), path_ / name);
    } else if (!fresh.holds(name) && fs::is_regular_file(path_ / name)) {
      fs::remove(path_ / name);
    }
  }
  if (fresh.contents) fs::rename(staged(kContentsName), path_ / kContentsName);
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
    // A subfolder of earlier results may hold the user's files too; those are checked one by one.
    const bool is_shared = !earlier.command.empty() && !fs::path(name).has_extension() &&
                           fs::is_directory(path_ / name);
    if (fs::exists(path_ / name) && !earlier.holds(name) && !is_shared)
      refuse_to_replace(path_ / name, command_);
  }
}

void discard_journal(const fs::path& folder) {
  for (const char* suffix : {"-wal", "-journal", ""})
    fs::remove(folder / fmt::format("{}{}", kJournalName, suffix));
}

std::function<bool(const fs::path&)> overlay_test(const fs::path& folder) {
  const fs::path name = folder.filename();
  if (name != kOverlaysName && name != "pictures") return nullptr;
  Results results = results_in(folder.parent_path());
  if (results.command.empty()) return nullptr;
  return [name, results = std::move(results)](const fs::path& file) {
    return results.wrote(name / file);
  };
}

}  // namespace lyco

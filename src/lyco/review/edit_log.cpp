#include "lyco/review/edit_log.h"

#include <unistd.h>

#include <cerrno>
#include <sstream>

#include "lyco/core/error.h"
#include "lyco/io/files.h"
#include "lyco/io/review_files.h"

namespace lyco::review {
namespace {

constexpr int kEditLogVersion = 1;

bool is_undo(const Json& edit) { return edit.at("action") == "undo"; }

bool touch_one_fruit(const Json& a, const Json& b) {
  for (const char* first : {"fruit", "into"}) {
    for (const char* second : {"fruit", "into"}) {
      if (a.contains(first) && b.contains(second) && a[first] == b[second]) return true;
    }
  }
  return false;
}

Json log_header(const Results& results) {
  return {{"format_version", kEditLogVersion}, {"run", results.identity}};
}

}  // namespace

EditLog::EditLog(const Results& results)
    : results_(&results),
      path_(results.folder / kEditLogName),
      last_id_(results.last_id),
      corrections_(results) {
  if (!fs::exists(path_)) return;
  const std::string text = within(path_.string(), [&] { return read_file(path_); });
  bytes_ = text.rfind('\n') + 1;
  std::istringstream lines(text.substr(0, bytes_));
  std::string line;
  if (std::getline(lines, line) &&
      Json::parse(line, nullptr, /*allow_exceptions=*/false) != log_header(results)) {
    throw Error("{}: holds the edits of another run or release; move the folder {} away",
                path_.string(), kReviewName);
  }
  try {
    while (std::getline(lines, line)) remember(parse_metadata(line));
  } catch (const std::exception&) {
    throw Error("{}: line {}: is no edit; mend or delete that line", path_.string(), size() + 2);
  }
  corrections_ = played_without(0);
}

int EditLog::append(const Json& edit) {
  if (is_undo(edit)) {
    require_undoable(edit.at("edit"));
    Corrections without = played_without(edit.at("edit"));
    write(edit);
    corrections_ = std::move(without);
  } else {
    corrections_.apply(edit);
    try {
      write(edit);
    } catch (const std::exception&) {
      corrections_ = played_without(0);
      throw;
    }
  }
  remember(edit);
  return size();
}

void EditLog::require_undoable(int number) const {
  if (number < 1 || number > size() || undone_.contains(number) || is_undo(edits_[number - 1]) ||
      edits_[number - 1]["action"] == "draw")
    throw Error("That edit cannot be undone, or is undone already.");
  for (int later = number + 1; later <= size(); ++later) {
    if (!undone_.contains(later) && touch_one_fruit(edits_[number - 1], edits_[later - 1]))
      throw Error("That fruit was changed again in another tab, so the edit stays.");
  }
}

Corrections EditLog::played_without(int number) const {
  Corrections played(*results_);
  for (int i = 1; i <= size(); ++i) {
    try {
      if (i != number && !undone_.contains(i) && !is_undo(edits_[i - 1]))
        played.apply(edits_[i - 1]);
    } catch (const std::exception& error) {
      throw Error("{}: line {}: {}", path_.string(), i + 1, error.what());
    }
  }
  return played;
}

void EditLog::write(const Json& edit) {
  const std::string text =
      (bytes_ == 0 ? to_text(log_header(*results_)) + "\n" : "") + to_text(edit) + "\n";
  fs::create_directories(path_.parent_path());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path_.c_str(), "ae"),
                                                             std::fclose);
  if (!file || ftruncate(fileno(file.get()), static_cast<off_t>(bytes_)) != 0 ||
      std::fputs(text.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0 ||
      fsync(fileno(file.get())) != 0) {
    throw Error("{}: cannot be written: {}", path_.string(),
                std::generic_category().message(errno));
  }
  bytes_ += text.size();
}

void EditLog::remember(const Json& edit) {
  if (is_undo(edit)) undone_.insert(edit.at("edit").get<int>());
  if (edit.at("action") == "add") last_id_ = std::max(last_id_, edit.at("fruit").get<int>());
  edits_.push_back(edit);
}

}  // namespace lyco::review

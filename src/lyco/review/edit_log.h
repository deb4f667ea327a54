#pragma once

#include <vector>

#include "lyco/review/corrections.h"

namespace lyco::review {

/// The edits of a run, as a file with a line of JSON for each, and what they add up to. The file
/// only grows: an undo is one more line.
class EditLog {
 public:
  /// Plays back the folder's log, less a last line that a kill cut off.
  explicit EditLog(const Results& results);

  /// Returns its number, from 1, once it is on the disk. An Error leaves all as it was.
  int append(const Json& edit);

  const Corrections& corrections() const { return corrections_; }
  int size() const { return static_cast<int>(edits_.size()); }
  /// No fruit has had it, not even one whose adding was undone.
  int free_id() const { return last_id_ + 1; }

 private:
  void require_undoable(int number) const;
  Corrections played_without(int number) const;
  void write(const Json& edit);
  void remember(const Json& edit);

  const Results* results_;
  fs::path path_;
  std::size_t bytes_ = 0;  ///< Of the file's whole lines.
  std::vector<Json> edits_;
  std::set<int> undone_;
  int last_id_;
  Corrections corrections_;
};

}  // namespace lyco::review

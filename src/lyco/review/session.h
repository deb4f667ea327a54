#pragma once

#include <mutex>

#include "lyco/io/folder_lock.h"
#include "lyco/review/checked_labels.h"
#include "lyco/review/edit_log.h"
#include "lyco/review/fruit_adder.h"
#include "lyco/review/review.h"
#include "lyco/review/saver.h"
#include "lyco/review/teaching.h"

namespace lyco::review {

/// One run under review, whose folder is locked while this lives. Every tab works on this same
/// state, and sends single edits, so none can write over another's. Any thread may call it.
class Session {
 public:
  explicit Session(const ReviewOptions& options);

  /// Takes an edit as the page sends it. Returns its number as `edit`, and for an added fruit its
  /// `fruit` and whether it was `outlined`.
  Json edit(const Json& request);
  /// The picture or plot to check next for the bias. Nothing when all were drawn.
  std::optional<int> draw();

  Json state() const;
  Json picture(int picture);
  Json candidates(int picture);
  Json plot(int plot, int first, int count) const;
  Json fruit(int id) const;

  void teach(double minutes);
  /// Brings the folder's files up to date.
  void flush() { saver_.flush(); }

  const Results& results() const { return run_->results; }
  PictureStore& pictures() { return store_; }
  Teaching& teaching() { return teaching_; }

 private:
  Json add(const Json& request);
  Json logged_form(const Json& request) const;
  std::vector<Box> taken_in(int picture) const;
  bool can_be_checked(int unit) const;
  void save();

  FolderLock lock_;
  std::unique_ptr<RunFolder> run_;
  std::string model_;
  PictureStore store_;
  FruitAdder adder_;
  mutable std::mutex mutex_;  ///< For the log.
  EditLog log_;
  CheckedLabels labels_;
  Teaching teaching_;
  Saver saver_;
};

}  // namespace lyco::review

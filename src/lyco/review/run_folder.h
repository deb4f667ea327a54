#pragma once

#include <memory>

#include "lyco/review/corrections.h"
#include "lyco/review/picture_store.h"

namespace lyco::review {

/// The files of a run: it reads them, and writes them again with the corrections.
class RunFolder {
 public:
  explicit RunFolder(Results read) : results(std::move(read)) {}
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  virtual ~RunFolder() = default;

  /// Nothing for a fruit that has only a box. Any thread may call it.
  virtual std::optional<Mask> mask_of(const Fruit& /*fruit*/) const { return std::nullopt; }
  /// Replaces each file whole. It starts from the originals, so a save that was cut off does no
  /// lasting harm.
  virtual void save(const Corrections& corrections, PictureStore& store) = 0;

  Results results;
};

std::unique_ptr<RunFolder> open_detect_folder(Results results);
std::unique_ptr<RunFolder> open_survey_folder(Results results);

/// Copies the files that a save replaces to `kOriginalsName`, unless they are there.
void keep_originals(const Results& results);

/// The model's own figure has this in front of its column's name.
inline constexpr const char* kModelPrefix = "model_";

/// Of the last line of `grid`: copies each cell that has a column for the model's own to there.
void keep_model_cells(Grid& grid);

/// What a fruit's line says in the column `review`.
Cell review_cell(const Corrections& corrections, int id);

}  // namespace lyco::review

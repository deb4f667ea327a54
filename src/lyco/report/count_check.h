#pragma once

#include <optional>
#include <string>

#include "lyco/io/labels/labels.h"
#include "lyco/net/model.h"
#include "lyco/report/page.h"

namespace lyco {

/// How well a model counts the fruit of labelled images, before and after it was trained.
struct CountCheck {
  struct Counts {
    int count = 0;
    int miscounted = 0;  ///< The sum of each image's error, whichever its sign.
  };

  int images = 0;
  int labelled = 0;
  std::optional<Counts> before;  ///< Of a model that was fine-tuned.
  Counts after;
  std::vector<Page::Picture> pictures;

  /// Such as "error -24% before and +3% after, on 8 validation images with 140 fruit".
  std::string summary() const;
  Json record() const;
  /// Puts the figures first on the page, and gives it the pictures for `training.html`.
  void lead(Page& page) const;
};

/// Runs each model as `lyco detect` would, on at most 200 of `truth`'s images. `before` may be
/// null.
CountCheck check_counts(const Model* before, const Model& after, const Labels& truth,
                        const std::string& device);

}  // namespace lyco

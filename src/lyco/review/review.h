#pragma once

#include <functional>
#include <string>

#include "lyco/core/path.h"

namespace lyco {

struct ReviewOptions {
  fs::path folder;    ///< The output of `detect` or `survey`.
  int port = 0;       ///< 0 takes a free one.
  fs::path images;    ///< Where the pictures are, if they have moved.
  std::string model;  ///< That outlines and is taught. Default: the run's, or else `fast`.
};

/// Serves the review page, and hands its whole address to `serving`. When that returns, it brings
/// the folder's files up to date, and ends.
void serve_review(const ReviewOptions& options,
                  const std::function<void(const std::string& address)>& serving);

}  // namespace lyco

#pragma once

#include <tbb/global_control.h>

namespace lyco {

/// The cores that may be used.
inline int thread_limit() {
  return static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace lyco

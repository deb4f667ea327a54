#include "lyco/core/error.h"
#include "lyco/core/module.h"
#include "lyco/tracking/pose/modules/entries.h"

namespace lyco {

std::unique_ptr<CornerTracker> make_corner_tracker() {
  return std::unique_ptr<CornerTracker>(
      module_entry<decltype(lyco_track_corners)>("corners", "lyco_track_corners")());
}

Odometry estimate_odometry(const std::vector<Shot>& shots, VideoLens lens, bool is_known) {
  Odometry odometry{lens};
  within("a video", [&] {
    module_entry<decltype(lyco_adjust)>("odometry", "lyco_adjust")(shots, is_known, odometry);
  });
  return odometry;
}

}  // namespace lyco

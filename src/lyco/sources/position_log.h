#pragma once

#include <map>
#include <string>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/core/frame.h"
#include "lyco/core/path.h"

namespace lyco {

/// A trolley's log of time against row and position.
class PositionLog {
 public:
  /// `rig` may be null.
  PositionLog(const fs::path& path, const Rig* rig);

  /// Places a frame between the two lines around its `time_s`, of those for its camera or for all.
  /// It stays unplaced unless both are in one row, on one side and with one heading.
  void place(Frame& frame) const;
  const std::vector<std::string>& rows() const { return rows_; }

 private:
  struct Line {
    double unix_s = 0;
    int utc_offset_s = 0;
    Place place;
  };

  std::map<std::string, std::vector<Line>> lines_;  ///< By camera, or under "" for any; by time.
  std::vector<std::string> rows_;
};

}  // namespace lyco

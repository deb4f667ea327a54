#pragma once

#include <map>
#include <string>
#include <vector>

#include "lyco/survey/source.h"

namespace lyco {

/// A trolley's log of time against row and position.
class PositionLog {
 public:
  /// `rig` may be null.
  PositionLog(const fs::path& path, const Rig* rig);

  /// Between the two lines around that time, of those for this camera or for all. Nothing unless
  /// both are in one row, on one side and with one heading.
  std::optional<Stamp> at(double unix_s, const std::string& camera) const;
  const std::vector<std::string>& rows() const { return rows_; }

 private:
  struct Line {
    double unix_s = 0;
    int utc_offset_s = 0;
    Placement placement;
  };

  std::map<std::string, std::vector<Line>> lines_;  ///< By camera, or under "" for any; by time.
  std::vector<std::string> rows_;
};

}  // namespace lyco

#pragma once

#include <map>
#include <optional>

#include "lyco/core/date.h"

namespace lyco {

/// Puts times on the greenhouse's clock. A time without a zone is on it already, and so is one with
/// an offset of its own. UTC, which cameras and logs write anywhere, says nothing about it.
class LocalTime {
 public:
  /// Without `utc_offset_s`, a time takes the offset of the nearest one that `learn_from` has seen.
  explicit LocalTime(std::optional<int> utc_offset_s) : given_s_(utc_offset_s) {}

  void learn_from(const Time& time);

  bool is_known() const { return given_s_ || !offsets_s_.empty(); }
  /// It has an offset, unless none is known; then it is unchanged.
  Time operator()(Time time) const;

 private:
  std::optional<int> given_s_;
  std::map<double, int> offsets_s_;  ///< By the instant at which each held.
};

}  // namespace lyco

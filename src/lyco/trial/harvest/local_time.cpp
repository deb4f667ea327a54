#include "lyco/trial/harvest/local_time.h"

namespace lyco {

void LocalTime::learn_from(const Time& time) {
  if (const int offset_s = time.utc_offset_s.value_or(0); offset_s != 0)
    offsets_s_[time.unix_s()] = offset_s;
}

Time LocalTime::operator()(Time time) const {
  if (!is_known()) return time;
  const double now_s = time.unix_s();
  auto nearest = offsets_s_.lower_bound(now_s);
  if (nearest != offsets_s_.begin() &&
      (nearest == offsets_s_.end() || now_s - std::prev(nearest)->first < nearest->first - now_s)) {
    --nearest;
  }
  const int offset_s = given_s_ ? *given_s_ : nearest->second;
  if (time.utc_offset_s) return Time::at(now_s, offset_s);
  time.utc_offset_s = offset_s;
  return time;
}

}  // namespace lyco

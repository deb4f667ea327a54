#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace lyco {

inline constexpr int kSecondsPerDay = 86'400;

struct Date {
  int days = 0;  ///< Since 1970-01-01.

  auto operator<=>(const Date&) const = default;
};

/// A date, with the time of day if that was given, as the writer's own clock showed it.
struct Time {
  Date date;
  std::optional<double> day_s;      ///< Since midnight.
  std::optional<int> utc_offset_s;  ///< East of Greenwich; unknown where no zone was given.

  /// What a clock at that offset shows, so many seconds after 1970 began in UTC.
  static Time at(double unix_s, int utc_offset_s = 0);
  /// Takes a time without a zone as UTC, and a bare date as its midnight.
  double unix_s() const;
};

/// Which comes first in 01/02/2024.
enum class DateOrder : unsigned char { kUnknown, kDayFirst, kMonthFirst };

/// ISO 8601, and what spreadsheets make of it: 2024/6/30, 30.06.2024, 30 Jun 2024, 6/30/2024
/// 9:05 PM. Refuses a date that could be read in two ways, unless `order` settles it.
/// Errors give the cause alone.
Time parse_time(std::string_view text, DateOrder order = DateOrder::kUnknown);
/// The order that `text` proves, as 30/06/2024 does.
DateOrder date_order_of(std::string_view text);

/// 2024-06-30
std::string format_date(Date date);
/// 2024-06-30T21:05:00+02:00, to the second, without the parts that are unknown.
std::string format_time(const Time& time);

}  // namespace lyco

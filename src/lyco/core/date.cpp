#include "lyco/core/date.h"

#include <chrono>
#include <cmath>
#include <cstring>
#include <ctime>
#include <initializer_list>

#include "lyco/core/error.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

using Formats = std::initializer_list<const char*>;

// A year of two digits comes last. 13-06-24 is not among them, since it may be ISO 8601 cut short.
const Formats kPlainDates{"%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y",
                          "%d-%b-%Y", "%b %d, %Y", "%b %d %Y", "%Y%m%d",   "%d.%m.%y",
                          "%d %b %y", "%d-%b-%y",  "%b %d, %y"};
const Formats kDayFirst{"%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"};
const Formats kMonthFirst{"%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"};
const Formats kClocks{"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", "%H%M%S"};

/// Reads the start of `rest` by the first format that fits, and moves past it.
std::optional<std::tm> take(const char*& rest, Formats formats) {
  for (const char* format : formats) {
    std::tm fields{.tm_year = 70};
    const char* end = strptime(rest, format, &fields);
    // %Y takes a number of two digits too, which might as well be the day.
    if (end == nullptr || fields.tm_year < 0 || fields.tm_year >= 300) continue;
    rest = end;
    return fields;
  }
  return std::nullopt;
}

/// Reads a time of day and its zone, if they are all of `rest`.
bool read_clock(const char* rest, Time& time) {
  const auto clock = take(rest, kClocks);
  if (!clock) return false;
  time.day_s = clock->tm_hour * 3600 + clock->tm_min * 60 + clock->tm_sec;
  std::string_view tail = rest;
  if (tail.starts_with('.') || tail.starts_with(',')) {
    const std::string_view digits = tail.substr(1, tail.find_first_not_of("0123456789", 1) - 1);
    *time.day_s += parse_number(fmt::format("0.{}", digits)).value_or(0);
    tail.remove_prefix(1 + digits.size());
  }
  if (tail.empty()) return true;
  rest = trim(tail) == "UTC" ? "+00" : std::to_address(tail.begin());
  const auto zone = take(rest, {" %z"});
  if (zone) time.utc_offset_s = static_cast<int>(zone->tm_gmtoff);
  return zone && *rest == '\0';
}

std::optional<Time> read_time(std::string_view text, Formats dates) {
  const std::string terminated(trim(text));
  const char* rest = terminated.c_str();
  const auto fields = take(rest, dates);
  if (!fields) return std::nullopt;
  const auto day =
      std::chrono::year(fields->tm_year + 1900) / (fields->tm_mon + 1) / fields->tm_mday;
  if (!day.ok()) return std::nullopt;
  Time time{.date = {static_cast<int>(std::chrono::sys_days(day).time_since_epoch().count())}};
  if (*rest == '\0') return time;
  if (std::strchr("Tt ,", *rest) == nullptr || !read_clock(rest + 1, time)) return std::nullopt;
  return time;
}

}  // namespace

Time Time::at(double unix_s, int utc_offset_s) {
  const double days = std::floor((unix_s + utc_offset_s) / kSecondsPerDay);
  return {{static_cast<int>(days)}, unix_s + utc_offset_s - days * kSecondsPerDay, utc_offset_s};
}

double Time::unix_s() const {
  return static_cast<double>(date.days) * kSecondsPerDay + day_s.value_or(0) -
         utc_offset_s.value_or(0);
}

Time parse_time(std::string_view text, DateOrder order) {
  if (const auto plain = read_time(text, kPlainDates)) return *plain;
  const auto day_first = read_time(text, kDayFirst);
  const auto month_first = read_time(text, kMonthFirst);
  if (day_first && month_first && day_first->date != month_first->date &&
      order == DateOrder::kUnknown) {
    throw Error("\"{}\" may be {} or {}; write it in one of those ways", text,
                format_date(day_first->date), format_date(month_first->date));
  }
  if (month_first && (!day_first || order == DateOrder::kMonthFirst)) return *month_first;
  if (day_first) return *day_first;
  throw Error("\"{}\" is not a date; write it as 2024-06-30 or 2024-06-30T21:05:00", text);
}

DateOrder date_order_of(std::string_view text) {
  const bool day_first = read_time(text, kDayFirst).has_value();
  if (day_first == read_time(text, kMonthFirst).has_value()) return DateOrder::kUnknown;
  return day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

std::string format_date(Date date) {
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(date.days))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

std::string format_time(const Time& time) {
  std::string text = format_date(time.date);
  if (!time.day_s) return text;
  const int seconds = static_cast<int>(*time.day_s);
  text += fmt::format("T{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (!time.utc_offset_s) return text;
  const int minutes = std::abs(*time.utc_offset_s) / 60;
  return fmt::format("{}{}{:02}:{:02}", text, *time.utc_offset_s < 0 ? '-' : '+', minutes / 60,
                     minutes % 60);
}

}  // namespace lyco

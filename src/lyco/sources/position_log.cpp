#include "lyco/sources/position_log.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "lyco/core/error.h"
#include "lyco/sources/place_columns.h"

namespace lyco {
namespace {

/// A recording's clock is UTC, so a time without a zone could be hours out.
std::vector<Time> read_times(const Sheet& sheet) {
  constexpr double kLastS = 1e10;
  if (sheet.texts("time").front().find(':') != std::string::npos) {
    std::vector<Time> times = sheet.times("time");
    const auto local = std::ranges::find(times, std::optional<int>(), &Time::utc_offset_s);
    if (local == times.end()) return times;
    throw Error(
        "{}: has no time zone; end it in Z or an offset such as +02:00, or give seconds since 1970",
        sheet.place(local - times.begin(), "time"));
  }
  std::vector<Time> times;
  for (const double seconds : sheet.numbers("time")) {
    if (seconds < 0 || seconds > kLastS) {
      throw Error("{}: is not in seconds since 1970", sheet.place(times.size(), "time"));
    }
    times.push_back(Time::at(seconds));
  }
  return times;
}

}  // namespace

PositionLog::PositionLog(const fs::path& path, const Rig* rig) {
  const Sheet sheet(path, {"time", "row", "position_mm"});
  const std::vector<Time> times = read_times(sheet);
  const std::vector<Place> places = read_places(sheet);
  const std::vector<const Camera*> cameras =
      rig == nullptr ? std::vector<const Camera*>(sheet.size()) : read_cameras(sheet, *rig);
  lines_[""];
  for (const Camera* camera : cameras) {
    if (camera != nullptr) lines_[camera->name];
  }
  std::set<std::string> rows;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (!places[i].row.empty()) rows.insert(places[i].row);
    for (auto& [name, lines] : lines_) {
      if (cameras[i] != nullptr && cameras[i]->name != name) continue;
      lines.push_back({times[i].unix_s(), times[i].utc_offset_s.value_or(0), places[i]});
    }
  }
  for (auto& [name, lines] : lines_) std::ranges::stable_sort(lines, {}, &Line::unix_s);
  rows_.assign(rows.begin(), rows.end());
}

void PositionLog::place(Frame& frame) const {
  if (!frame.time_s) return;
  const double unix_s = *frame.time_s;
  const std::vector<Line>& lines =
      lines_.at(lines_.contains(frame.camera.name) ? frame.camera.name : "");
  const auto next = std::ranges::lower_bound(lines, unix_s, {}, &Line::unix_s);
  if (next == lines.end() || next->place.row.empty()) return;
  Place place = next->place;
  if (next->unix_s != unix_s) {
    if (next == lines.begin()) return;
    const Line& last = *std::prev(next);
    const auto pass_of = [](const Place& at) { return std::tie(at.row, at.side, at.heading); };
    if (pass_of(last.place) != pass_of(place)) return;
    place.position_mm = std::lerp(last.place.position_mm, place.position_mm,
                                  (unix_s - last.unix_s) / (next->unix_s - last.unix_s));
  }
  frame.place = place;
  frame.time = Time::at(unix_s, next->utc_offset_s);
}

}  // namespace lyco

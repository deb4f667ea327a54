#include "lyco/survey/position_log.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "lyco/core/error.h"
#include "lyco/survey/placement_columns.h"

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
  const std::vector<Placement> placements = read_placements(sheet);
  const std::vector<const Camera*> cameras =
      rig == nullptr ? std::vector<const Camera*>(sheet.size()) : read_cameras(sheet, *rig);
  lines_[""];
  for (const Camera* camera : cameras) {
    if (camera != nullptr) lines_[camera->name];
  }
  std::set<std::string> rows;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (!placements[i].row.empty()) rows.insert(placements[i].row);
    for (auto& [name, lines] : lines_) {
      if (cameras[i] != nullptr && cameras[i]->name != name) continue;
      lines.push_back({times[i].unix_s(), times[i].utc_offset_s.value_or(0), placements[i]});
    }
  }
  for (auto& [name, lines] : lines_) std::ranges::stable_sort(lines, {}, &Line::unix_s);
  rows_.assign(rows.begin(), rows.end());
}

std::optional<Stamp> PositionLog::at(double unix_s, const std::string& camera) const {
  const std::vector<Line>& lines = lines_.at(lines_.contains(camera) ? camera : "");
  const auto next = std::ranges::lower_bound(lines, unix_s, {}, &Line::unix_s);
  if (next == lines.end() || next->placement.row.empty()) return {};
  Stamp stamp{next->placement, Time::at(unix_s, next->utc_offset_s)};
  if (next->unix_s == unix_s) return stamp;
  if (next == lines.begin()) return {};

  const Line& last = *std::prev(next);
  const auto pass_of = [](const Placement& at) { return std::tie(at.row, at.side, at.heading); };
  if (pass_of(last.placement) != pass_of(next->placement)) return {};
  stamp.placement.position_mm = std::lerp(last.placement.position_mm, next->placement.position_mm,
                                          (unix_s - last.unix_s) / (next->unix_s - last.unix_s));
  return stamp;
}

}  // namespace lyco

#include "lyco/trial/plot_index.h"

#include <algorithm>

namespace lyco {

PlotIndex::PlotIndex(const std::vector<Plot>& plots) {
  for (std::size_t i = 0; i < plots.size(); ++i) {
    for (const auto& [row, start_mm, end_mm] : plots[i].parts) {
      rows_[row].push_back({start_mm, end_mm, static_cast<int>(i)});
    }
  }
  for (auto& [row, parts] : rows_) std::ranges::sort(parts, {}, &Part::start_mm);
}

std::optional<int> PlotIndex::plot_at(const std::string& row, double x_mm) const {
  const auto parts = parts_of(row);
  const auto next = std::ranges::upper_bound(parts, x_mm, {}, &Part::start_mm);
  if (next == parts.begin() || x_mm > std::prev(next)->end_mm) return std::nullopt;
  return std::prev(next)->plot;
}

std::optional<int> PlotIndex::first_plot_of(const std::string& row) const {
  const auto parts = parts_of(row);
  return parts.empty() ? std::nullopt : std::optional(parts.front().plot);
}

std::span<const PlotIndex::Part> PlotIndex::parts_in(const std::string& row, double start_mm,
                                                     double end_mm) const {
  if (end_mm <= start_mm) return {};
  const auto parts = parts_of(row);
  return {std::ranges::upper_bound(parts, start_mm, {}, &Part::end_mm),
          std::ranges::lower_bound(parts, end_mm, {}, &Part::start_mm)};
}

std::span<const PlotIndex::Part> PlotIndex::parts_of(const std::string& row) const {
  const auto found = rows_.find(row);
  return found == rows_.end() ? std::span<const Part>() : found->second;
}

}  // namespace lyco

#include "lyco/report/pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace lyco {
namespace {

/// A sample is one frame in so many, within these bounds.
constexpr std::size_t kFramesPerCopy = 20;
constexpr std::size_t kFewestCopies = 40;
constexpr std::size_t kMostCopies = 1000;

using Marks = std::vector<Pictures::Mark>;

/// Goes along the plot. For each fruit that is not yet shown, takes the one of its views that shows
/// most others for the first time.
std::vector<int> frames_showing(const CountedRows& counted, std::vector<int> fruit,
                                const std::vector<Marks>& marks, std::vector<bool>& waiting) {
  std::ranges::stable_sort(fruit, {}, [&](int i) {
    const CountedFruit& one = counted.fruit[i];
    return std::tie(one.row, one.side, one.x_mm);
  });
  for (const int i : fruit) waiting[i] = !counted.fruit[i].views.empty();
  const auto gain = [&](const FruitView& view) {
    return std::ranges::count_if(marks[view.frame],
                                 [&](auto& mark) { return waiting[mark.fruit]; });
  };
  std::vector<int> frames;
  for (const int i : fruit) {
    if (!waiting[i]) continue;
    frames.push_back(std::ranges::max(counted.fruit[i].views, {}, gain).frame);
    for (const Pictures::Mark& mark : marks[frames.back()]) waiting[mark.fruit] = false;
  }
  return frames;
}

/// Pictures by their frame: every plot's fullest, then every plot's second, up to `wanted`.
std::map<int, int> sample(const Pictures& pictures, std::size_t wanted) {
  std::vector<std::pair<int, int>> by_turn;
  for (std::vector<int> of_plot : pictures.of_plot) {
    std::ranges::stable_sort(of_plot, std::greater(),
                             [&](int i) { return pictures.all[i].marks.size(); });
    for (int turn = 0; const int picture : of_plot) by_turn.emplace_back(turn++, picture);
  }
  std::ranges::sort(by_turn);
  std::map<int, int> chosen;
  for (const auto& [turn, picture] : by_turn) {
    if (turn == 0 || chosen.size() < wanted) chosen[pictures.all[picture].frame] = picture;
  }
  return chosen;
}

}  // namespace

Pictures choose_pictures(const CountedRows& counted, const PlotSums& sums) {
  std::vector<Marks> marks(counted.frames.size());
  for (std::size_t i = 0; i < counted.fruit.size(); ++i) {
    for (const FruitView& view : counted.fruit[i].views) {
      marks.at(view.frame).push_back({static_cast<int>(i), view.box});
    }
  }
  Pictures pictures;
  std::map<int, int> picture_of_frame;
  std::vector<bool> waiting(counted.fruit.size());
  for (const PlotSum& sum : sums.plots) {
    std::vector<int> frames = frames_showing(counted, sum.fruit, marks, waiting);
    if (frames.empty() && sum.frame) frames.push_back(*sum.frame);
    std::vector<int>& of_plot = pictures.of_plot.emplace_back();
    for (const int frame : frames) {
      const auto [place, is_new] = picture_of_frame.emplace(frame, pictures.all.size());
      if (is_new) pictures.all.push_back({frame, marks[frame]});
      of_plot.push_back(place->second);
    }
  }
  return pictures;
}

std::map<int, int> pictures_to_copy(const Pictures& pictures, Share share, std::size_t frames) {
  if (share == Share::kNone) return {};
  return sample(pictures, share == Share::kAll
                              ? pictures.all.size()
                              : std::clamp(frames / kFramesPerCopy, kFewestCopies, kMostCopies));
}

std::string copy_name(int frame) { return fmt::format("{}/{:06}.jpg", kPicturesName, frame + 1); }

}  // namespace lyco

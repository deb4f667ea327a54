#include "lyco/pipeline/totals.h"

#include <fmt/format.h>

#include "lyco/core/text.h"

namespace lyco {
namespace {

// Lower scores are left out, so that --min-score does not matter. benchmarks/review.py gives the
// shares of middling ones.
constexpr double kMiddlingScore = 0.35;
constexpr double kHighScore = 0.65;
constexpr double kUnfamiliarShare = 0.45;
constexpr int kFewestScores = 30;

}  // namespace

ImageCounts ImageCounts::of(const FrameResult& result, const std::vector<FruitClass>& classes) {
  const std::vector<int> kinds = kinds_of(classes);
  std::vector<int> by_class(classes.size());
  int count = 0;
  int ripe = 0;
  int unripe = 0;
  for (const Detection& detection : result.detections) {
    if (detection.rejected()) continue;
    ++by_class[detection.class_index];
    if (kinds[detection.class_index] == 0) ++count;
    if (detection.ripe) ++(*detection.ripe ? ripe : unripe);
  }
  const bool done = !result.failure;
  const bool graded = done && ripe + unripe == count;
  const auto known = [](bool is, int value) { return is ? std::optional(value) : std::nullopt; };
  ImageCounts counts{result.frame.name, known(done, count), known(graded, ripe),
                     known(graded, unripe)};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (kinds[i] != 0) counts.others[classes[i].name] = known(done, by_class[i]);
  }
  return counts;
}

void Totals::add(const FrameResult& result) {
  ++images;
  if (result.frame.number) from_footage = true;
  depth_check.add(result);
  if (result.failure) {
    failures.emplace_back(result.frame.name, *result.failure);
    return;
  }
  const ImageCounts counts = ImageCounts::of(result, classes);
  fruit += counts.count.value_or(0);
  ripe += counts.ripe.value_or(0);
  unripe += counts.unripe.value_or(0);
  for (const Detection& one : result.detections) {
    if (one.rejected()) {
      ++rejected;
      continue;
    }
    ++by_class[one.class_index];
    if (one.red_fraction) ++(ripe_by_colour(*one.red_fraction) ? red : not_red);
    if (one.score >= kMiddlingScore) ++(one.score >= kHighScore ? sure : unsure);
  }
}

bool Totals::looks_unfamiliar() const {
  return sure + unsure >= kFewestScores && unsure > kUnfamiliarShare * (sure + unsure);
}

std::vector<std::string> Totals::warnings() const {
  std::vector<std::string> all = depth_check.warnings();
  if (const int ungraded = fruit - ripe - unripe; ungraded > 0) {
    all.push_back(fmt::format(
        "The ripeness of {} is not known: the pictures are grey, or taken under pink lamps. It "
        "needs colour pictures in white light.",
        counted(ungraded, "sighting")));
  }
  return all;
}

}  // namespace lyco

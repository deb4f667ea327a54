#include "lyco/pipeline/totals.h"

#include <fmt/format.h>

#include <algorithm>

namespace lyco {
namespace {

/// Where the class and the colour rule widely disagree.
std::optional<std::string> ripeness_warning(const Totals& totals) {
  if (std::ranges::none_of(totals.classes, &FruitClass::ripe)) return std::nullopt;
  for (const int is_ripe : {1, 0}) {
    const int same = totals.agreement.at(is_ripe).at(is_ripe);
    const int other = totals.agreement.at(is_ripe).at(1 - is_ripe);
    if (other < 5 || other <= same) continue;
    return fmt::format(
        "The colour rule disagrees on {} of the {} fruit that the model calls {}. The rule fails "
        "for yellow varieties and under coloured lamps, and the model may too: check the overlays.",
        other, same + other, is_ripe == 1 ? "ripe" : "unripe");
  }
  return std::nullopt;
}

}  // namespace

ImageCounts ImageCounts::of(const FrameResult& result) {
  const std::string& image = result.frame.name;
  if (result.failure) return {image};
  int count = 0;
  int ripe = 0;
  int unripe = 0;
  for (const Detection& detection : result.detections) {
    if (detection.rejected()) continue;
    ++count;
    if (detection.ripe) ++(*detection.ripe ? ripe : unripe);
  }
  if (ripe + unripe < count) return {image, count};
  return {image, count, ripe, unripe};
}

void Totals::add(const FrameResult& result) {
  const ImageCounts counts = ImageCounts::of(result);
  ++images;
  if (result.failure) failures.emplace_back(result.frame.name, *result.failure);
  fruit += counts.count.value_or(0);
  ripe += counts.ripe.value_or(0);
  unripe += counts.unripe.value_or(0);
  if (result.frame.number) from_footage = true;
  depth_check.add(result);
  for (const Detection& one : result.detections) {
    if (one.rejected()) {
      ++rejected;
      continue;
    }
    ++by_class[one.class_index];
    if (!one.red_fraction) continue;
    ++agreement.at(classes[one.class_index].ripe ? 1 : 0)
          .at(ripe_by_colour(*one.red_fraction) ? 1 : 0);
  }
}

std::vector<std::string> Totals::warnings() const {
  std::vector<std::string> all = depth_check.warnings();
  if (const auto warning = ripeness_warning(*this)) all.push_back(*warning);
  return all;
}

}  // namespace lyco

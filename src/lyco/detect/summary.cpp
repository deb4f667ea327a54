#include "lyco/detect/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "lyco/formats/output_folder.h"
#include "lyco/measure/ripeness.h"

namespace lyco {

ImageCounts ImageCounts::of(const FrameResult& result) {
  if (result.failure) return {};
  int count = 0;
  int ripe = 0;
  int unripe = 0;
  for (std::size_t i = 0; i < result.fruit.size(); ++i) {
    if (result.measurements[i].rejected()) continue;
    ++count;
    if (const std::optional<bool> is_ripe = result.fruit[i].ripe) ++(*is_ripe ? ripe : unripe);
  }
  if (ripe + unripe < count) return {.count = count};
  return {count, ripe, unripe};
}

void Totals::add(const FrameResult& result) {
  const ImageCounts counts = ImageCounts::of(result);
  ++images;
  if (result.failure) ++failed;
  fruit += counts.count.value_or(0);
  ripe += counts.ripe.value_or(0);
  unripe += counts.unripe.value_or(0);
  if (result.time_s) from_footage = true;
  for (std::size_t i = 0; const Fruit& one : result.fruit) {
    if (result.measurements[i++].rejected()) {
      ++rejected;
      continue;
    }
    ++by_class[one.class_index];
    if (!one.red_fraction) continue;
    ++agreement.at(classes[one.class_index].ripe ? 1 : 0)
          .at(ripe_by_colour(*one.red_fraction) ? 1 : 0);
  }
}

std::optional<std::string> Totals::ripeness_warning() const {
  if (std::ranges::none_of(classes, &FruitClass::ripe)) return std::nullopt;
  for (const int is_ripe : {1, 0}) {
    const int same = agreement.at(is_ripe).at(is_ripe);
    const int other = agreement.at(is_ripe).at(1 - is_ripe);
    if (other < 5 || other <= same) continue;
    return fmt::format(
        "The colour rule disagrees on {} of the {} fruit that the model calls {}. The rule fails "
        "for yellow varieties and under coloured lamps, and the model may too: check the overlays.",
        other, same + other, is_ripe == 1 ? "ripe" : "unripe");
  }
  return std::nullopt;
}

std::string overlay_name(const InputImage& image) {
  return fmt::format("{}/{}{}", kOverlaysName, image.name,
                     image.name.ends_with(".jpg") ? "" : ".jpg");
}

}  // namespace lyco

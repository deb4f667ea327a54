#include "lyco/detect/saved_fruit.h"

#include <fmt/format.h>

#include "lyco/core/version.h"
#include "lyco/detect/finder.h"
#include "lyco/formats/rle.h"

namespace lyco {
namespace {

constexpr int kSavedFruitVersion = 1;

}  // namespace

SavedFruit::SavedFruit(const fs::path& folder, const Finder& finder)
    : journal_(folder),
      settings_key_(Journal::key(to_text({kSavedFruitVersion, kVersion, finder.record}))) {}

std::uint64_t SavedFruit::key(const std::string& name, const cv::Mat& image) const {
  const cv::Mat pixels = image.isContinuous() ? image : image.clone();
  return Journal::key({pixels.ptr<char>(), pixels.total() * pixels.elemSize()},
                      Journal::key(fmt::format("{} {}", name, pixels.cols), settings_key_));
}

std::optional<std::vector<Fruit>> SavedFruit::find(std::uint64_t key, cv::Size image_size) {
  const std::optional<std::string> saved = journal_.find(key);
  if (!saved) return std::nullopt;
  std::vector<Fruit> fruit;
  for (const Json& one : Json::parse(*saved)) {
    fruit.push_back({decode_rle(one.at(0).get<std::string>(), image_size), one.at(1), one.at(2),
                     one.at(3).get<std::optional<float>>(), one.at(4).get<std::optional<bool>>()});
  }
  return fruit;
}

void SavedFruit::save(std::uint64_t key, const std::vector<Fruit>& fruit) {
  Json list = Json::array();
  for (const Fruit& one : fruit) {
    list.push_back({encode_rle(one.mask), one.score, one.class_index, one.red_fraction, one.ripe});
  }
  journal_.save(key, to_text(list));
}

}  // namespace lyco

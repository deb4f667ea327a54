#include "lyco/report/label_stats.h"

#include <algorithm>
#include <array>
#include <map>

#include "lyco/eval/matching.h"

namespace lyco {
namespace {

/// The rows after those of the classes.
enum Row : std::uint8_t { kFruit, kNear, kOutlined, kImages, kEmptyImages };
constexpr std::array kRowNames{"all fruit", "near fruit", "with an outline", "images",
                               "images without fruit"};

void count_image(const LabelledImage& image, std::size_t classes, std::vector<int>& column) {
  column.resize(classes + kRowNames.size());
  ++column[classes + kImages];
  if (std::ranges::all_of(image.instances, &Instance::crowd)) ++column[classes + kEmptyImages];
  for (const Instance& instance : image.instances) {
    if (instance.crowd) continue;
    ++column[instance.class_index];
    ++column[classes + kFruit];
    if (is_near(instance, image.size)) ++column[classes + kNear];
    if (instance.mask) ++column[classes + kOutlined];
  }
}

}  // namespace

TextTable label_stats(const Labels& labels) {
  std::vector<std::string> names = labels.classes;
  names.insert(names.end(), kRowNames.begin(), kRowNames.end());
  std::vector<int> total(names.size());
  std::map<std::string, std::vector<int>> by_camera;
  for (const LabelledImage& image : labels.images) {
    count_image(image, labels.classes.size(), total);
    count_image(image, labels.classes.size(), by_camera[image.camera]);
  }

  TextTable table{.title = labels.source.string(), .header = {""}};
  for (const std::string& name : names) table.rows.push_back({name});
  const auto add_column = [&](const std::string& header, const std::vector<int>& column) {
    table.header.push_back(header);
    for (std::size_t i = 0; i < column.size(); ++i) {
      table.rows[i].push_back(std::to_string(column[i]));
    }
  };
  for (const auto& [camera, column] : by_camera) {
    if (!camera.empty() || by_camera.size() > 1) {
      add_column(camera.empty() ? "no camera" : "camera " + camera, column);
    }
  }
  add_column("total", total);
  return table;
}

}  // namespace lyco

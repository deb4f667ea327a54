#include "lyco/report/detection_page.h"

#include <fmt/format.h>

#include <numeric>
#include <ranges>

#include "lyco/core/text.h"
#include "lyco/io/encoding.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/output_folder.h"
#include "lyco/report/detection_tables.h"
#include "lyco/report/overlay.h"

namespace lyco {
namespace {

constexpr int kOverlayLongSide = 1920;

struct Slice {
  std::string name;
  int count;
  std::string colour;
};

void add_bar(const std::string& title, const std::vector<Slice>& shares, Json& bars) {
  const int total = std::transform_reduce(shares.begin(), shares.end(), 0, std::plus(),
                                          std::mem_fn(&Slice::count));
  if (total == 0) return;
  Json parts;
  for (const auto& [name, count, colour] : shares) {
    parts.push_back({{"label", fmt::format("{}: {} ({:.0f}%)", name, count, 100.0 * count / total)},
                     {"count", count},
                     {"colour", colour}});
  }
  bars.push_back({{"title", title}, {"parts", parts}});
}

Json ripeness_bars(const Totals& totals) {
  std::vector<Slice> by_class;
  const std::vector<std::string> colours = class_colours(totals.classes);
  for (std::size_t i = 0; i < totals.classes.size(); ++i) {
    const std::string& name = totals.classes[i].name;
    if (names_fruit(name)) by_class.push_back({name, totals.by_class[i], colours[i]});
  }
  Json bars = Json::array();
  if (by_class.size() > 1) add_bar("By the model's class", by_class, bars);
  add_bar("By colour (more than half of the fruit is red)",
          {{"unripe", totals.not_red, css_colour(colour::kUnripe)},
           {"ripe", totals.red, css_colour(colour::kRipe)}},
          bars);
  return bars;
}

}  // namespace

cv::Mat draw_detections(const cv::Mat& image, const std::vector<Detection>& detections) {
  Overlay overlay(image, kOverlayLongSide);
  for (const Detection& one : detections) {
    if (one.rejected()) {
      overlay.draw(Instance::of(one), colour::kFalse, "x");
    } else {
      overlay.draw(Instance::of(one), ripeness_colour(one.ripe),
                   one.sphere ? fmt::format("{:.0f}mm", one.sphere->diameter_mm)
                              : format_figure(one.score, 2));
    }
  }
  return overlay.picture();
}

std::string overlay_name(const std::string& image) {
  // A file's name may have 255 bytes, and the overlay's is longer than the image's.
  if (image.size() > 240) return fmt::format("{}/{:.16}.jpg", kOverlaysName, sha256_hex(image));
  return fmt::format("{}/{}{}", kOverlaysName, image, image.ends_with(".jpg") ? "" : ".jpg");
}

void DetectionPage::add(const FrameResult& result, bool has_overlay) {
  images_.push_back(ImageCounts::of(result, classes_));
  has_overlay_.push_back(has_overlay);
}

void DetectionPage::show(const FrameResult& result, std::string_view overlay) {
  Page::Picture picture{fmt::format("{}: {} fruit", result.frame.name,
                                    ImageCounts::of(result, classes_).count.value_or(0)),
                        embed_picture(decode_image(overlay))};
  const std::scoped_lock lock(mutex_);
  pictures_[{result.frame.file, result.frame.number}] = std::move(picture);
}

std::string DetectionPage::render(const Totals& totals, const DetectorInfo& info,
                                  const std::string& remark) const {
  const auto pictures = std::views::values(pictures_);
  Page page{
      .title = "Tomato counts",
      .subtitle = fmt::format("{}, ripeness by {}. A fruit that is in two photos counts twice.",
                              info.description(), info.options.ripe_by.value_or("")),
      .headlines = {{std::to_string(totals.fruit), "fruit sightings"},
                    {std::to_string(totals.ripe), "ripe"},
                    {std::to_string(totals.unripe), "unripe"},
                    {std::to_string(totals.images - totals.failed()), "images done"},
                    {std::to_string(totals.failed()), "failed"}},
      .gallery = {"Overlays",
                  {{"ripe", css_colour(ripeness_colour(true))},
                   {"unripe", css_colour(ripeness_colour(false))}},
                  {pictures.begin(), pictures.end()}}};
  page.warnings = totals.warnings();
  if (totals.from_footage) page.subtitle += " To count each fruit once, use lyco survey.";
  page.subtitle += remark;
  if (totals.rejected > 0) {
    page.headlines.insert(page.headlines.begin() + 3,
                          {std::to_string(totals.rejected), "rejected by depth"});
    page.gallery.keys.push_back({"rejected by depth", css_colour(colour::kFalse)});
  }
  bool has_ungraded = totals.fruit > totals.ripe + totals.unripe;
  for (std::size_t i = 0; i < classes_.size(); ++i) {
    if (names_fruit(classes_[i].name)) continue;
    page.headlines.push_back({std::to_string(totals.by_class[i]), classes_[i].name});
    has_ungraded = true;
  }
  if (has_ungraded)
    page.gallery.keys.push_back({"no ripeness", css_colour(ripeness_colour(std::nullopt))});
  Table images = image_table(images_);
  images.add("overlay",
             [&](std::size_t i) { return has_overlay_[i] ? overlay_name(images_[i].image) : ""; });
  return render_page("detect.html", page,
                     {{"shares", ripeness_bars(totals)},
                      {"failures", totals.failures},
                      {"images", to_text(lines_json(images))}});
}

}  // namespace lyco

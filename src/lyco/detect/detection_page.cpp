#include "lyco/detect/detection_page.h"

#include <fmt/format.h>

#include <numeric>

#include "lyco/core/text.h"
#include "lyco/report/overlay.h"

namespace lyco {
namespace {

constexpr int kOverlayLongSide = 1920;
constexpr const char* kGreen = "#5aa544";
constexpr const char* kRed = "#d8352a";
const cv::Vec3b& kRejectedColour = colour::kMagenta;

cv::Vec3b outline_colour(std::optional<bool> ripe) {
  if (!ripe) return colour::kWhite;
  return *ripe ? colour::kYellow : colour::kCyan;
}

struct Share {
  std::string name;
  int count;
  std::string colour;
};

void add_bar(const std::string& title, const std::vector<Share>& shares, Json& bars) {
  const int total = std::transform_reduce(shares.begin(), shares.end(), 0, std::plus(),
                                          std::mem_fn(&Share::count));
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
  std::vector<Share> by_class;
  constexpr std::array kUnripeColours{kGreen, "#eba22c", "#3f8fbf", "#9a6bb5", "#8a9490"};
  std::size_t unripe = 0;
  for (std::size_t i = 0; i < totals.classes.size(); ++i) {
    const auto& [name, ripe] = totals.classes[i];
    by_class.push_back({name, totals.by_class[i],
                        ripe ? kRed : kUnripeColours.at(unripe++ % kUnripeColours.size())});
  }
  const auto& seen = totals.agreement;
  Json bars = Json::array();
  if (by_class.size() > 1) add_bar("By the model's class", by_class, bars);
  add_bar("By the paper's colour rule",
          {{"unripe", seen[0][0] + seen[1][0], kGreen}, {"ripe", seen[0][1] + seen[1][1], kRed}},
          bars);
  return bars;
}

}  // namespace

cv::Mat draw_fruit(const cv::Mat& image, const FrameResult& result) {
  Overlay overlay(image, kOverlayLongSide);
  for (std::size_t i = 0; const Fruit& one : result.fruit) {
    const Measurement& measured = result.measurements[i++];
    if (measured.rejected()) {
      overlay.draw(Instance::of(one), kRejectedColour, "x");
    } else {
      overlay.draw(Instance::of(one), outline_colour(one.ripe),
                   measured.sphere ? fmt::format("{:.0f}mm", measured.sphere->diameter_mm)
                                   : format_figure(one.score, 2));
    }
  }
  return overlay.picture();
}

void DetectionPage::add(const FrameResult& result, const Drawn& drawn) {
  const std::string& name = result.input.name;
  const ImageCounts counts = ImageCounts::of(result);
  rows_ += rows_.empty() ? "" : ",";
  rows_ += to_text({name, counts.status(), counts.count, counts.ripe, counts.unripe,
                    drawn.has_overlay ? overlay_name(result.input) : ""});
  if (result.failure) failures_.push_back({{"image", name}, {"cause", *result.failure}});
  if (!drawn.preview.empty()) {
    pictures_.push_back(
        {fmt::format("{}: {} fruit", name, counts.count.value_or(0)), drawn.preview});
  }
}

std::string DetectionPage::render(const Totals& totals, const std::string& subtitle,
                                  const std::vector<std::string>& warnings) const {
  Page page{.title = "Tomato counts",
            .subtitle = subtitle + " Totals are sightings: a fruit in two photos counts twice.",
            .headlines = {{std::to_string(totals.fruit), "fruit sightings"},
                          {std::to_string(totals.ripe), "ripe"},
                          {std::to_string(totals.unripe), "unripe"},
                          {std::to_string(totals.images - totals.failed), "images done"},
                          {std::to_string(totals.failed), "failed"}},
            .gallery = {"Overlays",
                        {{"ripe", css_colour(outline_colour(true))},
                         {"unripe", css_colour(outline_colour(false))}},
                        pictures_}};
  page.warnings = warnings;
  if (totals.from_footage) page.subtitle += " To count each fruit once, use lyco survey.";
  if (totals.rejected > 0) {
    page.headlines.insert(page.headlines.begin() + 3,
                          {std::to_string(totals.rejected), "rejected by depth"});
    page.gallery.keys.push_back({"rejected by depth", css_colour(kRejectedColour)});
  }
  if (const auto warning = totals.ripeness_warning()) page.warnings.push_back(*warning);
  if (const int unknown = totals.fruit - totals.ripe - totals.unripe; unknown > 0) {
    page.warnings.push_back(
        fmt::format("{} fruit are in grey images, so their ripeness is not known.", unknown));
    page.gallery.keys.push_back({"not known", css_colour(outline_colour(std::nullopt))});
  }
  return render_page(
      "detect.html", page,
      {{"shares", ripeness_bars(totals)}, {"failures", failures_}, {"rows", "[" + rows_ + "]"}});
}

}  // namespace lyco

#include <fmt/format.h>

#include "lyco/core/text.h"
#include "lyco/report/overlay.h"
#include "lyco/report/page.h"
#include "lyco/report/study_output.h"

namespace lyco {
namespace {

constexpr std::size_t kHalf = 1;  ///< Into kPaperIous.

TextTable labels_table(const Study& study) {
  TextTable table{"Labels by camera (the paper's Table 2)",
                  {"set", "camera", "images", "fruit", "ripe", "unripe"}};
  for (const auto& [set, camera, images, ripe, unripe] : study.label_counts) {
    table.rows.push_back({set, camera, std::to_string(images), std::to_string(ripe + unripe),
                          std::to_string(ripe), std::to_string(unripe)});
  }
  return table;
}

TextTable scores_table(const Study& study, FruitGroup group, const std::string& title) {
  TextTable table{title, {"method", "camera", "ms a frame"}};
  for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
    table.header.insert(table.header.end(), {"precision", "recall", "literal", "F1"});
  }
  const auto add = [&](std::vector<std::string> row, const PaperScores& scores) {
    for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
      const PaperTally& tally = scores.at(group, i);
      for (const auto& figure :
           {tally.precision(), tally.recall(), tally.literal_recall(), tally.f1()}) {
        row.push_back(format_figure(figure));
      }
    }
    table.rows.push_back(std::move(row));
  };
  for (const Method& method : study.methods) {
    add({method.name(), kAllCameras, format_figure(method.ms_per_frame, 1)}, method.all);
    for (const auto& [camera, scores] : method.by_camera) add({"", camera, ""}, scores);
  }
  return table;
}

/// All of it, and beside that the corner where the networks lie.
std::vector<Chart> scatter_plots(const Study& study, FruitGroup group, const std::string& title) {
  constexpr std::array kMarks{Mark::kPlus, Mark::kRing, Mark::kCross};
  Chart whole{.title = title, .x_label = "recall", .y_label = "precision", .x_max = 1, .y_max = 1};
  Chart zoomed = whole;
  zoomed.title = "The same, zoomed in";
  cv::Point2d least(1, 1);
  for (const Method& method : study.methods) {
    Series series{.name = method.name()};
    for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
      const auto recall = method.all.at(group, i).recall();
      const auto precision = method.all.at(group, i).precision();
      if (!recall || !precision) continue;
      series.points.emplace_back(*recall, *precision);
      series.marks.push_back(kMarks.at(i));
    }
    whole.series.push_back(series);
    if (method.classical) series = {};  // It stays, so that the others keep their colours.
    for (const cv::Point2d& point : series.points) {
      least = {std::min(least.x, point.x), std::min(least.y, point.y)};
    }
    zoomed.series.push_back(series);
  }
  if (std::ranges::all_of(study.methods, &Method::classical)) return {whole};
  zoomed.origin = {std::max(least.x - 0.01, 0.0), std::max(least.y - 0.01, 0.0)};
  return {whole, zoomed};
}

Page::Gallery overlays(const Study& study, bool by_ripeness, const std::string& title) {
  const auto picture_of = [&](const LabelledImage& image) {
    Overlay overlay(study.example_pixels, /*long_side=*/800);
    for (const Instance& instance : image.instances)
      overlay.draw(instance, by_ripeness ? ripeness_colour(instance.class_index == kRipeClass)
                                         : colour::kFruit);
    return embed_picture(overlay.picture());
  };
  Page::Gallery gallery{.title = fmt::format("{}: {}", title, study.example),
                        .pictures = {{"labels", picture_of(study.example_labels)}}};
  if (by_ripeness) {
    gallery.keys = {{"ripe", css_colour(colour::kRipe)}, {"unripe", css_colour(colour::kUnripe)}};
  }
  for (const Method& method : study.methods) {
    gallery.pictures.push_back({method.name(), picture_of(method.example)});
  }
  return gallery;
}

Json part(const Study& study, FruitGroup group, const std::string& what, int table, int figure,
          const Page::Gallery& gallery = {}) {
  return page_json({.charts = scatter_plots(
                        study, group, fmt::format("{} (the paper's Figure {})", what, figure)),
                    .tables = {scores_table(study, group,
                                            fmt::format("{} (the paper's Table {})", what, table))},
                    .gallery = gallery});
}

}  // namespace

TextTable study_summary(const Study& study) {
  TextTable table{"At IoU 0.5",
                  {"method", "precision", "recall", "literal recall", "F1", "F1 ripe", "F1 unripe",
                   "ripe by", "ms a frame"}};
  for (const Method& method : study.methods) {
    const PaperTally& tally = method.all.at(FruitGroup::kFruit, kHalf);
    table.rows.push_back({method.name(), format_figure(tally.precision()),
                          format_figure(tally.recall()), format_figure(tally.literal_recall()),
                          format_figure(tally.f1()),
                          format_figure(method.all.at(FruitGroup::kRipe, kHalf).f1()),
                          format_figure(method.all.at(FruitGroup::kUnripe, kHalf).f1()),
                          method.ripe_by, format_figure(method.ms_per_frame, 1)});
  }
  return table;
}

std::string study_page(const Study& study) {
  const LabelCount& test = study.label_counts.front();
  const Page page{.title = "Comparison of methods",
                  .subtitle = fmt::format("On {}: {}, {} fruit.", study.source,
                                          counted(test.images, "image"), test.ripe + test.unripe),
                  .warnings = study.warnings,
                  .tables = {study_summary(study), labels_table(study)}};
  const Json parts = {part(study, FruitGroup::kFruit, "One class", 4, 3,
                           overlays(study, false, "One class (the paper's Figure 4)")),
                      part(study, FruitGroup::kRipe, "Ripe fruit", 5, 5),
                      part(study, FruitGroup::kUnripe, "Unripe fruit", 5, 6,
                           overlays(study, true, "Two classes (the paper's Figure 7)"))};
  Json models = Json::array();
  for (const Method& method : study.methods) {
    if (!method.depth_filter)
      models.push_back({{"name", method.model}, {"text", method.description}});
  }
  return render_page("compare.html", page,
                     {{"parts", parts}, {"ious", kPaperIous}, {"models", models}});
}

}  // namespace lyco

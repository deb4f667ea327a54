#include "lyco/report/evaluation_page.h"

#include <numeric>
#include <ranges>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/report/overlay.h"
#include "lyco/report/page.h"
#include "lyco/report/score_output.h"

namespace lyco {
namespace {

constexpr int kWorstImages = 8;
constexpr std::size_t kMaxCurves = 6;
constexpr int kPictureLongSide = 800;

Chart precision_recall_chart(const Scores& scores) {
  Chart chart{.title = "Precision against recall, at IoU 0.5",
              .x_label = "recall",
              .y_label = "precision",
              .x_max = 1,
              .y_max = 1};
  std::vector<std::size_t> classes = classes_in_use(scores);
  std::ranges::stable_sort(classes, std::greater(), [&](std::size_t i) {
    const Tally& tally = scores.matches[0].by_class[i];
    return tally.tp + tally.fn;
  });
  if (classes.size() > kMaxCurves) chart.title += ", for the most common classes";
  std::vector<FruitClass> named;
  named.reserve(scores.classes.size());
  for (const std::string& name : scores.classes) named.push_back({name});
  const std::vector<std::string> colours = class_colours(named);
  for (const std::size_t i : classes | std::views::take(kMaxCurves)) {
    const CocoScores::OfClass& of_class = scores.best_coco().classes[i];
    if (!of_class.ap50) continue;
    Series& series = chart.series.emplace_back(
        Series{.name = fmt::format("{}: AP50 {:.3f}", scores.classes[i], *of_class.ap50),
               .colour = colours[i]});
    for (int point = 0; point < kRecallPoints && of_class.curve50.at(point) > 0; ++point) {
      series.points.emplace_back(point / (kRecallPoints - 1.0), of_class.curve50.at(point));
    }
  }
  return chart;
}

Chart count_chart(const Scores& scores) {
  std::set<std::pair<int, int>> pairs;
  int most = 5;
  for (const ImageScores& image : scores.images) {
    pairs.emplace(image.labelled, image.counted);
    most = std::max({most, image.labelled, image.counted});
  }
  Series images{.name = "one or more images", .line = false, .dots = true};
  for (const auto& [labelled, count] : pairs) images.points.emplace_back(labelled, count);
  return {.title = "Counted and labelled fruit in each image",
          .x_label = "fruit labelled",
          .y_label = "fruit counted",
          .series = {images, {.name = "exact count", .points = {{0, 0}, cv::Point(most, most)}}}};
}

void add_worst_images(const Scores& scores, const Labels& truth, const Labels& found, Page& page) {
  page.gallery = {"The worst images", error_keys()};
  if (scores.classes.size() > 1) {
    page.gallery.title += " (a fruit with the wrong class counts as missed, and as a false alarm)";
  }
  const auto errors = [&](std::size_t i) {
    return scores.images[i].at_half().fp + scores.images[i].at_half().fn;
  };
  std::vector<std::size_t> order(scores.images.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), errors);
  for (const std::size_t i : order | std::views::take(kWorstImages)) {
    if (errors(i) == 0) break;
    try {
      page.gallery.pictures.push_back(draw_errors(
          load_image(truth, truth.images[i]), truth.images[i], found.images[i], scores.min_score));
    } catch (const Error& error) {
      page.warnings = {fmt::format("Not all of the worst images can be shown. {}", error.what())};
    }
  }
}

}  // namespace

Page::Picture draw_errors(const cv::Mat& pixels, const LabelledImage& truth,
                          const LabelledImage& found, double min_score) {
  Matcher matcher(truth, found, Geometry::kMask);
  const Matching& matching = matcher.match({.min_score = min_score});
  Overlay overlay(pixels, kPictureLongSide);
  for (std::size_t i = 0; const Instance& instance : found.instances) {
    const Outcome outcome = matching.found[i++];
    if (outcome == Outcome::kPaired) overlay.draw(instance, colour::kFruit);
    if (outcome == Outcome::kUnpaired) {
      overlay.draw(instance, colour::kFalse, format_figure(score_of(instance), 2));
    }
  }
  for (std::size_t i = 0; const Instance& instance : truth.instances) {
    if (matching.truth[i++] == Outcome::kUnpaired) overlay.draw(instance, colour::kMissed);
  }
  const auto [tp, fp, fn] = Tally::of(matching);
  return {fmt::format("{}: {} found, {} missed, {} false", truth.name, tp, fn, fp),
          embed_picture(overlay.picture())};
}

std::vector<Page::Key> error_keys() {
  return {{"found", css_colour(colour::kFruit)},
          {"missed", css_colour(colour::kMissed)},
          {"false alarm", css_colour(colour::kFalse)}};
}

std::string evaluation_page(const Scores& scores, const Labels& truth, const Labels& found) {
  Page page{
      .title = "Evaluation",
      .subtitle = fmt::format(
          "The detections in {} are compared with the labels in {}: {}, {} fruit. F1 and average "
          "precision (AP) are 1 for a perfect model. IoU is how much two outlines overlap.",
          found.source.string(), truth.source.string(), counted(truth.images.size(), "image"),
          scores.counts.labelled),
      .headlines = {{format_figure(scores.matches[1].all.tally.f1()), "F1 at IoU 0.5"},
                    {format_figure(scores.near.tally.f1()), "F1 of near fruit"},
                    {format_figure(scores.best_coco().ap()), scores.segm ? "mask AP" : "box AP"},
                    {format_figure(scores.counts.error, 2), "mean count error per image"}},
      .charts = {precision_recall_chart(scores), count_chart(scores)},
      .tables = score_tables(scores)};
  add_worst_images(scores, truth, found, page);
  return render_page("page.html", page);
}

}  // namespace lyco

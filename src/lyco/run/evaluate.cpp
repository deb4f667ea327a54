#include "lyco/run/evaluate.h"

#include "lyco/core/error.h"
#include "lyco/eval/align.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/csv.h"
#include "lyco/report/evaluation_page.h"
#include "lyco/report/score_output.h"

namespace lyco {
namespace {

constexpr const char* kScoresName = "scores.json";
constexpr const char* kImageScoresName = "images.csv";

std::optional<double> lowest_score(const Labels& found) {
  std::optional<double> lowest;
  for (const LabelledImage& image : found.images) {
    for (const Instance& instance : image.instances) {
      if (instance.score && (!lowest || *instance.score < *lowest)) lowest = instance.score;
    }
  }
  return lowest;
}

/// AP wants a low cut and F1 a high one, so one file seldom suits both.
void advise_on_cut(const Labels& found, bool cut_for_matches, Progress& progress) {
  const std::optional<double> cut = found.min_score ? found.min_score : lowest_score(found);
  if (!cut) return;
  if (*cut > (found.min_score ? kApScore : 2 * kApScore)) {
    progress.warn(fmt::format(
        "{}: has no scores under {:.3g}, so AP reads low; for AP, detect with --min-score {}",
        found.source.string(), *cut, kApScore));
  } else if (!cut_for_matches) {
    progress.note(fmt::format(
        "F1 and counts take in scores down to {:.3g}; --min-score X cuts them as in use.", *cut));
  }
}

void write_report(const EvalOptions& options, const Scores& scores, const Labels& truth,
                  const Labels& found) {
  OutputFolder folder(options.out, "eval", {kScoresName, kImageScoresName, kReportName});
  write_file(folder.staged(kScoresName), score_json(scores));
  write_csv(folder.staged(kImageScoresName), image_score_table(scores, truth));
  write_file(folder.staged(kReportName), evaluation_page(scores, truth, found));
  folder.publish({{"settings",
                   {{"truth", options.truth},
                    {"predictions", options.predictions},
                    {"classes", scores.classes},
                    {"min_score", options.min_score}}}});
}

}  // namespace

Scores evaluate(const EvalOptions& options, Progress& progress) {
  ReadOptions read = options.read;
  read.usual_subset = Subset::kVal;
  if (!read.subset && subsets_of(options.truth, read).size() > 1) {
    progress.note("Scoring the val split; --split chooses another.");
  }
  auto [truth, found] = read_with_predictions(options.truth, options.predictions, read, progress);
  if (truth.images.empty()) throw Error("{}: lists no images", options.truth.string());

  align_images(truth, found, progress);
  align_classes(truth, found, options.classes, progress);
  advise_on_cut(found, options.min_score.has_value(), progress);

  Scores scores = score(truth, found, options.min_score.value_or(0));
  if (!options.out.empty()) write_report(options, scores, truth, found);
  return scores;
}

}  // namespace lyco

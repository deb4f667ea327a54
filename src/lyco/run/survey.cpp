#include "lyco/run/survey.h"

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/io/settings_json.h"
#include "lyco/pipeline/options.h"
#include "lyco/report/detection_tables.h"
#include "lyco/run/detection_files.h"
#include "lyco/run/overwrite.h"
#include "lyco/run/shards.h"
#include "lyco/run/stored_frames.h"
#include "lyco/run/survey_files.h"
#include "lyco/sources/analyzers.h"
#include "lyco/sources/survey_source.h"

namespace lyco {
namespace {

/// Hands the results of a run's frames to `collect`, and returns what run.json says of that.
using FrameFeed = std::function<Json(const OutputFolder&, const Collect& collect)>;

/// The inputs and the settings, with paths that hold from any folder.
Json absolute_job(const fs::path& run, SurveyOptions options) {
  for (std::string* path : {&options.plots, &options.rig, &options.positions}) {
    if (!path->empty()) *path = fs::absolute(*path).lexically_normal();
  }
  options.shard.clear();
  options.overwrite = false;
  return {{"inputs", {fs::absolute(run).lexically_normal()}}, {"settings", settings_json(options)}};
}

/// For run.json. A season compares only surveys that have the same.
const char* source_name(SourceKind kind) {
  switch (kind) {
    case SourceKind::kVideos:
      return "videos";
    case SourceKind::kFramesTable:
    case SourceKind::kPaperNames:
    case SourceKind::kRecordings:
      break;
  }
  return "trolley";
}

/// All of a run that can be read and checked without its pixels.
class SurveyRun {
 public:
  SurveyRun(fs::path run, const SurveyOptions& options, Progress& progress)
      : run_(std::move(run)), options_(options), progress_(&progress) {
    check_survey_options(options);
    source_ = open_survey_source(run_, options, progress);
    if (options.plots.empty()) return;
    const bool is_filmed = source_.kind == SourceKind::kVideos;
    layout_ =
        read_layout(options.plots, is_filmed ? std::vector<std::string>() : source_.rows, progress);
    if (!is_filmed) require_stretches(layout_, options.plots);
    if (is_filmed && layout_.extent == Extent::kStretches) {
      throw UsageError(
          "{}: a video has no positions for start_mm and end_mm. Hang the sheets of `lyco "
          "markers`, or drop those columns and name each video after its plot",
          options.plots);
    }
  }

  const std::vector<InputFile>& files() const { return source_.files; }

  SurveyResult analyze_and_count(const FrameAnalyzer& analyzer, const fs::path& out) const {
    const FrameJob job{&source_.files, &analyzer, Task::kSurvey, parse_shard(options_.shard)};
    return count(analyzer.info(), out, [&](const OutputFolder& folder, const Collect& collect) {
      return process_frames(job, folder, collect, *progress_);
    });
  }

  SurveyResult count(const DetectorInfo& info, const fs::path& out, const FrameFeed& feed) const {
    const Stopwatch watch;
    OutputFolder folder(out, "survey", survey_file_names());
    const Json sample = sample_inputs(source_.files);
    if (!options_.overwrite)
      require_replaceable(out, {{run_}, sample, parse_shard(options_.shard)});
    Survey survey(info.grader(), options_, source_.kind, source_.rig ? *source_.rig : Rig());
    std::vector<ImageCounts> images;
    Json record = feed(folder, [&](FrameResult result) {
      images.push_back(ImageCounts::of(result, info.classes));
      source_.place(result.frame);
      survey.add(std::move(result));
    });
    record[kInputSampleKey] = sample;
    write_csv(folder.staged(kImagesTableName), image_table(images));

    const bool is_shard = !options_.shard.empty();
    SurveyResult result =
        is_shard ? SurveyResult{.totals = survey.totals()} : survey.result(layout_);
    for (const std::string& warning : result.warnings) progress_->warn(warning);
    if (is_shard) {
      record["shard"].update(shard_record(info, source_.files, absolute_job(run_, options_)));
    } else {
      write_survey_files(result, options_, fmt::format("{}. {}", run_.string(), info.description()),
                         folder);
    }
    folder.publish(completed(std::move(record), info, result, watch.seconds()));
    return result;
  }

 private:
  Json completed(Json record, const DetectorInfo& info, const SurveyResult& result,
                 double seconds) const {
    const Totals& totals = result.totals;
    record.update(record_of(info));
    record["inputs"] = {run_};
    record["both_faces_merged"] = result.both_faces_merged;
    record["source"] = source_name(source_.kind);
    record["settings"].update(settings_json(options_));
    record["settings"].erase("overwrite");
    record["settings"]["threads"] = thread_limit();
    record["totals"] = {
        {"images", totals.images},           {"failed", totals.failed()},
        {"sightings", totals.fruit},         {"fruit", result.sums.fruit_count},
        {"plots", result.sums.plots.size()}, {"plots_without_count", result.sums.without_count()}};
    record["timings"].update({{"total_s", seconds}, {"images_per_s", totals.images / seconds}});
    return record;
  }

  fs::path run_;
  SurveyOptions options_;
  Progress* progress_;
  SurveySource source_;
  Layout layout_;
};

}  // namespace

SurveyResult survey(const fs::path& run, const fs::path& out, const SurveyOptions& options,
                    const DetectorOptions& detector, Progress& progress) {
  const SurveyRun opened(run, options, progress);
  return opened.analyze_and_count(load_analyzer(detector, progress, opened.files()), out);
}

SurveyResult merge_survey(const Shards& shards, const fs::path& out, bool overwrite,
                          Progress& progress) {
  const fs::path run = shards.job().at("inputs").at(0);
  auto options = settings_from<SurveyOptions>(shards.job().at("settings"));
  options.overwrite = overwrite;
  const SurveyRun opened(run, options, progress);
  if (const std::optional<FrameAnalyzer> old = shards.analyzer_for_old_format())
    return opened.analyze_and_count(*old, out);
  within(run.string(), [&] { shards.require_files(opened.files()); });
  return opened.count(
      shards.detector_info(), out, [&](const OutputFolder& /*folder*/, const Collect& collect) {
        return shards.play(
            [&](FrameResult result, const fs::path& /*shard*/) { collect(std::move(result)); },
            progress);
      });
}

}  // namespace lyco

#include "lyco/run/detect.h"

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/rig_file.h"
#include "lyco/io/settings_json.h"
#include "lyco/pipeline/options.h"
#include "lyco/report/detection_page.h"
#include "lyco/report/detection_tables.h"
#include "lyco/run/detection_files.h"
#include "lyco/run/overwrite.h"
#include "lyco/run/shards.h"
#include "lyco/run/stored_frames.h"
#include "lyco/sources/analyzers.h"
#include "lyco/sources/photo_source.h"

namespace lyco {
namespace {

/// The output folder of a run, filled as the frames come.
class DetectionRun {
 public:
  /// `job` has the run's `inputs`, `settings` and `image_folders`.
  DetectionRun(const fs::path& out, DetectorInfo info, Json job)
      : info_(std::move(info)),
        job_(std::move(job)),
        overlays_(
            chosen<Share>(job_.at("settings").at("overlays").get<std::string>(), kShareNames)),
        folder_(out, "detect",
                {kImagesTableName, kDetectionsTableName, kDetectionsName, kReportName,
                 kOverlaysName, kShardName}),
        files_(folder_, info_, job_.at("image_folders")),
        page_(info_.classes),
        totals_{.classes = info_.classes} {}

  const OutputFolder& folder() const { return folder_; }

  bool has_overlay(const FrameResult& result) const {
    return !result.failure &&
           (overlays_ == Share::kAll || (overlays_ == Share::kSample && result.frame.sampled));
  }

  /// Any thread may call it. `overlay` is a JPEG file.
  void keep_overlay(const FrameResult& result, std::string_view overlay) {
    write_plainly(folder_.staged(overlay_name(result.frame.name)), overlay);
    if (result.frame.sampled) page_.show(result, overlay);
  }

  void add(const FrameResult& result) {
    files_.add(result);
    page_.add(result, has_overlay(result));
    totals_.add(result);
  }

  Totals publish(Json record, Progress& progress) {
    files_.commit();
    write_csv(folder_.staged(kImagesTableName), image_table(page_.images()));
    write_file(folder_.staged(kReportName), page_.render(totals_, info_));
    record.update(record_of(info_), /*merge_objects=*/true);
    record.update(job_, /*merge_objects=*/true);
    record["settings"]["threads"] = thread_limit();
    record["totals"] = {{"images", totals_.images},   {"failed", totals_.failed()},
                        {"sightings", totals_.fruit}, {"ripe", totals_.ripe},
                        {"unripe", totals_.unripe},   {"rejected", totals_.rejected}};
    record["timings"].update(
        {{"total_s", watch_.seconds()}, {"images_per_s", totals_.images / watch_.seconds()}});
    folder_.publish(record);
    for (const std::string& warning : totals_.warnings()) progress.warn(warning);
    return totals_;
  }

 private:
  Stopwatch watch_;
  DetectorInfo info_;
  Json job_;
  Share overlays_;
  OutputFolder folder_;
  DetectionFiles files_;
  DetectionPage page_;
  Totals totals_;
};

Json describe_job(const std::vector<fs::path>& inputs, const DetectOptions& options, const Rig& rig,
                  const std::vector<InputFile>& files) {
  Json job{{"inputs", inputs},
           {"settings", settings_json(options)},
           {"image_folders", image_folders(files)}};
  for (const char* key : {"shard", "overwrite"}) job["settings"].erase(key);
  if (!options.rig.empty())
    job["settings"]["rig"] = {{"file", options.rig}, {"text", rig_text(rig)}};
  return job;
}

using MakeAnalyzer = std::function<FrameAnalyzer(const std::vector<InputFile>&)>;

Totals detect_with(const std::vector<fs::path>& inputs, const fs::path& out,
                   const DetectOptions& options, const MakeAnalyzer& make_analyzer,
                   Progress& progress) {
  check_fields(options);
  const std::optional<Shard> shard = parse_shard(options.shard);
  const Rig rig = options.rig.empty() ? Rig() : read_rig(options.rig);
  const std::vector<InputFile> files = gather_photos(inputs, options, rig, progress);
  const FrameAnalyzer analyzer = make_analyzer(files);

  const Json job = describe_job(inputs, options, rig, files);
  DetectionRun run(out, analyzer.info(), job);
  const Json sample = sample_inputs(files);
  if (!options.overwrite) require_replaceable(out, {inputs, sample, shard});
  const auto draw = [&](const FrameResult& result, const std::function<Pixels()>& read) {
    if (run.has_overlay(result))
      run.keep_overlay(result,
                       encode_image(draw_detections(read().colour, result.detections), ".jpg"));
  };
  Json record = process_frames(
      {&files, &analyzer, Task::kDetect, shard, draw}, run.folder(),
      [&](const FrameResult& result) { run.add(result); }, progress);
  record[kInputSampleKey] = sample;
  if (shard) record["shard"].update(shard_record(analyzer.info(), files, job));
  return run.publish(record, progress);
}

}  // namespace

Totals detect(const std::vector<fs::path>& inputs, const fs::path& out,
              const DetectOptions& options, const DetectorOptions& detector, Progress& progress) {
  return detect_with(
      inputs, out, options,
      [&](const auto& files) { return load_analyzer(detector, progress, files); }, progress);
}

Totals merge_detections(const Shards& shards, const fs::path& out, bool overwrite,
                        Progress& progress) {
  const Json& job = shards.job();
  if (const std::optional<FrameAnalyzer> old = shards.analyzer_for_old_format()) {
    auto options = settings_from<DetectOptions>(job.at("settings"));
    options.overwrite = overwrite;
    return detect_with(
        job.at("inputs"), out, options, [&](const auto& /*files*/) { return *old; }, progress);
  }
  DetectionRun run(out, shards.detector_info(), job);
  if (!overwrite) require_replaceable(out, {job.at("inputs"), shards.input_sample()});
  const auto collect = [&](const FrameResult& result, const fs::path& shard) {
    const fs::path overlay = shard / overlay_name(result.frame.name);
    if (run.has_overlay(result))
      run.keep_overlay(result, within(overlay.string(), [&] { return read_file(overlay); }));
    run.add(result);
  };
  Json record = shards.play(collect, progress);
  record[kInputSampleKey] = shards.input_sample();
  return run.publish(record, progress);
}

}  // namespace lyco

#include "lyco/survey/survey.h"

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/detect/result_files.h"
#include "lyco/detect/shard_files.h"
#include "lyco/formats/csv.h"
#include "lyco/survey/glance.h"
#include "lyco/survey/intake.h"
#include "lyco/survey/job.h"

namespace lyco {
namespace {

constexpr const char* kSightingsName = "sightings.csv";

std::vector<std::string> result_names() {
  std::vector<std::string> names = plot_result_names();
  names.insert(names.end(), {kImagesTableName, kSightingsName, kShardName});
  return names;
}

Layout layout_for(const SurveyOptions& options, const Source& source, Progress& progress) {
  if (options.layout.empty()) return {};
  if (source.kind == SourceKind::kVideos) {
    throw UsageError("--plots needs positions, and a video has none; film each plot by itself");
  }
  return read_layout(options.layout, source.rows, progress);
}

/// A table may list one image on several lines.
std::vector<InputImage> distinct_inputs(const Source& source) {
  std::vector<InputImage> inputs = inputs_of(source.files);
  std::ranges::sort(inputs, {}, &InputImage::name);
  inputs.erase(std::ranges::unique(inputs, {}, &InputImage::name).begin(), inputs.end());
  return inputs;
}

void write_sightings(const CountedRows& counted, const std::vector<LeftOut>& left_out,
                     const OutputFolder& folder) {
  OutputFile file(folder.staged(kSightingsName));
  file.write("fruit,status,image,x,y,width,height\n");
  const auto write = [&](std::optional<int> fruit, Verdict verdict, const FruitView& view) {
    file.write(csv_row(fruit, verdict_name(verdict), counted.frames[view.frame].name, view.box.x,
                       view.box.y, view.box.width, view.box.height));
  };
  for (int number = 1; const CountedFruit& fruit : counted.fruit) {
    for (const FruitView& view : fruit.views) write(number, Verdict::kCounted, view);
    ++number;
  }
  for (const auto& [view, verdict] : left_out) write(std::nullopt, verdict, view);
  file.commit();
}

Json run_record(const SurveyOptions& options, const Finder& finder, const Totals& totals,
                const Surveyed& surveyed, double seconds) {
  const auto named = [](const fs::path& path) { return path.empty() ? Json() : Json(path); };
  Json record = finder.record;
  record["inputs"] = {options.source.run};
  record["settings"].update({{"rig", named(options.source.rig)},
                             {"positions", named(options.source.positions)},
                             {"plots", named(options.layout)},
                             {"distance_mm", options.distance_mm},
                             {"min_coverage", options.plots.min_coverage},
                             {"weight_factor", options.plots.weight_factor},
                             {"threads", thread_limit()}});
  record["totals"] = {
      {"images", totals.images},       {"failed", totals.failed},
      {"sightings", totals.fruit},     {"fruit", surveyed.fruit},
      {"plots", surveyed.plots.plots}, {"plots_without_count", surveyed.plots.without_count}};
  record["timings"] = {{"total_s", seconds}, {"images_per_s", totals.images / seconds}};
  return record;
}

/// Gathers what the report should warn of, and tells what the frame pipeline has not told yet.
RunNotes notes_on(const SurveyOptions& options, const Finder& finder, RunNotes notes,
                  const Merged& merged, const Totals& totals, const FramesSummary& frames,
                  Progress& progress) {
  notes.subtitle = fmt::format("{}. {}, ripeness by {}.", options.source.run.string(),
                               finder.description, ripe_by_name(finder.grader.ripe_by()));
  std::vector<std::string>& warnings = notes.warnings;
  warnings.insert(warnings.end(), merged.warnings.begin(), merged.warnings.end());
  if (const auto warning = totals.ripeness_warning()) warnings.push_back(*warning);
  for (const std::string& warning : warnings) progress.warn(warning);
  warnings.insert(warnings.end(), frames.warnings.begin(), frames.warnings.end());
  return notes;
}

FrameHandlers glancing(const Source& source, std::function<void(FrameResult&)> collect) {
  const bool with_corners = source.kind == SourceKind::kVideos;
  return {[=](const FrameResult& result, const Pixels& pixels) {
            return glance_at(result, pixels, with_corners);
          },
          std::move(collect), Discs::kAlways};
}

/// Hands every frame to its second argument, and may save work in its first.
using FrameFeed =
    std::function<FramesSummary(const OutputFolder&, std::function<void(FrameResult&)>)>;

Surveyed count_fruit(const SurveyOptions& options, const Source& source, const Layout& layout,
                     const Finder& finder, const FrameFeed& feed, Progress& progress) {
  const Stopwatch watch;
  OutputFolder folder(options.out, "survey", result_names());

  // Merge the fruit of each frame as they come.
  const bool has_positions = source.kind != SourceKind::kVideos;
  Merger merger(finder.grader,
                {has_positions ? Carrier::kTrolley : Carrier::kHand, options.distance_mm});
  Intake intake(source, merger);
  ImagesTable images(folder);
  Totals totals{.classes = finder.grader.classes()};
  const auto collect = [&](FrameResult& result) {
    images.add(result);
    totals.add(result);
    intake.add(result);
  };
  const FramesSummary frames = feed(folder, collect);
  intake.finish();
  Merged merged = merger.count();

  // Sum them per plot.
  const CountedRows counted{finder.grader.classes(), intake.take_frames(merged.stretches),
                            std::move(merged.fruit), has_positions};
  const RunNotes notes =
      notes_on(options, finder, intake.notes(), merged, totals, frames, progress);
  Surveyed surveyed{
      write_plot_results(counted, layout, options.plots, notes, intake.reader(), folder, progress),
      counted.fruit.size(), totals.images, totals.failed};
  images.commit();
  write_sightings(counted, merged.left_out, folder);
  folder.publish(run_record(options, finder, totals, surveyed, watch.seconds()));
  return surveyed;
}

/// All frames of a run are analysed at one size, so that a fruit looks alike in each.
Finder finder_for(const SurveyOptions& options, const Source& source, Progress& progress) {
  FinderOptions finder = options.finder;
  finder.detector.tiles = finder.detector.tiles.value_or(Tiles::kOff);
  return make_finder(finder, distinct_inputs(source), progress);
}

}  // namespace

Surveyed survey(const SurveyOptions& options, Progress& progress) {
  const Source source = open_source(options.source, progress);
  const Layout layout = layout_for(options, source, progress);
  const Finder finder = finder_for(options, source, progress);
  const auto find_fruit = [&](const OutputFolder& folder, auto collect) {
    return process_frames(source.files, finder, folder, glancing(source, std::move(collect)),
                          progress);
  };
  return count_fruit(options, source, layout, finder, find_fruit, progress);
}

Totals survey_shard(const SurveyOptions& options, Shard shard, Progress& progress) {
  const Source source = open_source(options.source, progress);
  layout_for(options, source, progress);  // So that a fault shows before the work.
  const Finder finder = finder_for(options, source, progress);
  OutputFolder folder(options.out, "survey", result_names());
  ShardWriter writer(folder, shard, source.files, finder, job_of(options));
  ImagesTable images(folder);
  Totals totals{.classes = finder.grader.classes()};
  const auto collect = [&](FrameResult& result) {
    images.add(result);
    totals.add(result);
    writer.add(result, result.failure ? Json() : Json(std::any_cast<Glance&>(result.extra)));
  };
  process_frames(source.files, finder, folder, glancing(source, collect), progress, shard);
  images.commit();
  Json record = finder.record;
  writer.commit(record);
  folder.publish(record);
  return totals;
}

Surveyed merge_survey(const Shards& shards, const fs::path& out, Progress& progress) {
  const SurveyOptions options = options_of(shards.job(), out);
  const Source source = open_source(options.source, progress);
  within(options.source.run.string(), [&] { shards.require_files(source.files); });
  const auto play = [&](const OutputFolder& /*folder*/, const auto& collect) {
    const auto unpack = [](const FrameResult&, const Json& extra, const fs::path&) {
      return extra.get<Glance>();
    };
    return shards.play(unpack, collect, progress);
  };
  return count_fruit(options, source, layout_for(options, source, progress), shards.finder(), play,
                     progress);
}

}  // namespace lyco

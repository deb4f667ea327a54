#include "lyco/detect/detect.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/detect/detection_page.h"
#include "lyco/detect/result_files.h"
#include "lyco/detect/shard_files.h"
#include "lyco/formats/image.h"
#include "lyco/formats/rig_file.h"
#include "lyco/labels/reader.h"
#include "lyco/report/overlay.h"

namespace lyco {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Drawn, has_overlay, preview)

namespace {

void add_depth(const fs::path& folder, std::vector<FrameFile>& files) {
  std::vector<FrameFile*> images;
  std::vector<std::string> paths;
  for (FrameFile& file : files) {
    if (is_footage_name(file.input.path)) continue;
    images.push_back(&file);
    paths.push_back(file.input.path);
  }
  if (images.empty()) throw UsageError("--depth is for images; a recording holds its own depth");
  std::vector<DepthPartner> partners = pair_depth(paths, folder);
  if (std::ranges::all_of(partners, &std::string::empty, &DepthPartner::path)) {
    throw Error("{}: {}", paths.front(), partners.front().failure);
  }
  for (std::size_t i = 0; i < images.size(); ++i) images[i]->depth = std::move(partners[i]);
}

/// The inputs, each with its depth image and its camera in `rig`.
std::vector<FrameFile> gather_files(const DetectOptions& options, const Rig& rig,
                                    Progress& progress) {
  if (!options.camera.empty()) within(options.rig.string(), [&] { rig.at(options.camera); });
  std::vector<FrameFile> files;
  for (InputImage& input : gather_images(options.inputs, progress, options.depth)) {
    const Camera* camera =
        options.rig.empty() ? nullptr : &camera_of(input.path, rig, options.camera);
    files.push_back({.input = std::move(input), .camera = camera});
  }
  if (!options.depth.empty()) add_depth(options.depth, files);
  if (!options.depth.empty() && options.rig.empty()) {
    progress.note("Without --rig no fruit is rejected or sized, and 16-bit depth is millimetres.");
  }
  const auto has_depth = [](const FrameFile& file) {
    return !file.depth.path.empty() || is_recording_name(file.input.path);
  };
  if (!options.rig.empty() && std::ranges::none_of(files, has_depth)) {
    progress.note("Without --depth no fruit is rejected or sized.");
  }
  return files;
}

Drawn draw(const FrameResult& result, const cv::Mat& image, Overlays overlays,
           const OutputFolder& folder) {
  if (overlays == Overlays::kNone || (overlays == Overlays::kSample && !result.sampled)) return {};
  const cv::Mat overlay = draw_fruit(image, result);
  write_plainly(folder.staged(overlay_name(result.input)), encode_image(overlay, ".jpg"));
  return {.has_overlay = true, .preview = result.sampled ? embed_picture(overlay) : ""};
}

Drawn drawn_of(const FrameResult& result) {
  return result.failure ? Drawn() : std::any_cast<Drawn>(result.extra);
}

/// What run.json says of the options.
Json describe(const DetectOptions& options, const Rig& rig) {
  constexpr std::array kOverlayNames{"none", "sample", "all"};
  Json settings{{"overlays", kOverlayNames.at(static_cast<std::size_t>(options.overlays))}};
  if (!options.depth.empty()) settings["depth"] = options.depth;
  if (!options.rig.empty()) settings["rig"] = {{"file", options.rig}, {"text", rig_text(rig)}};
  if (!options.camera.empty()) settings["camera"] = options.camera;
  return {{"inputs", options.inputs}, {"settings", settings}};
}

/// The output folder of a run, filled as the frames come.
class DetectionRun {
 public:
  DetectionRun(const fs::path& out, const Finder& finder,
               const std::vector<fs::path>& image_folders)
      : finder_(&finder),
        folder_(out, "detect",
                {kImagesTableName, kDetectionsTableName, kDetectionsName, kReportName,
                 kOverlaysName, kShardName}),
        tables_(folder_, finder.grader.classes(), image_folders, finder.min_score),
        totals_{.classes = finder.grader.classes()} {}

  const OutputFolder& folder() const { return folder_; }

  void add(const FrameResult& result) {
    tables_.add(result);
    page_.add(result, drawn_of(result));
    totals_.add(result);
  }

  Totals publish(const Json& details, const FramesSummary& summary, double seconds,
                 Progress& progress) {
    tables_.commit();
    const std::string subtitle = fmt::format("{}, ripeness by {}.", finder_->description,
                                             ripe_by_name(finder_->grader.ripe_by()));
    write_file(folder_.staged(kReportName), page_.render(totals_, subtitle, summary.warnings));
    Json record = finder_->record;
    record.update(details, /*merge_objects=*/true);
    record["settings"]["threads"] = thread_limit();
    record["totals"] = {{"images", totals_.images},   {"failed", totals_.failed},
                        {"sightings", totals_.fruit}, {"ripe", totals_.ripe},
                        {"unripe", totals_.unripe},   {"rejected", totals_.rejected}};
    record["timings"] = {{"total_s", seconds},
                         {"images_per_s", totals_.images / seconds},
                         {"images_resumed", summary.reused}};
    folder_.publish(record);
    if (const auto warning = totals_.ripeness_warning()) progress.warn(*warning);
    return totals_;
  }

 private:
  const Finder* finder_;
  OutputFolder folder_;
  ResultFiles tables_;
  DetectionPage page_;
  Totals totals_;
};

}  // namespace

Totals detect(const DetectOptions& options, Progress& progress) {
  const Stopwatch watch;
  const Rig rig = options.rig.empty() ? Rig() : read_rig(options.rig);
  const std::vector<FrameFile> files = gather_files(options, rig, progress);
  const std::vector<InputImage> inputs = inputs_of(files);
  const Finder finder = make_finder(options.finder, inputs, progress);
  std::vector<fs::path> folders = image_folders(inputs);
  for (fs::path& folder : folders) folder = fs::absolute(folder.empty() ? "." : folder);
  Json details = describe(options, rig);

  DetectionRun run(options.out, finder, folders);
  std::optional<ShardWriter> shard;
  if (options.shard)
    shard.emplace(run.folder(), *options.shard, files, finder,
                  Json{{"details", details}, {"image_folders", folders}});
  const auto look = [&](const FrameResult& result, const Pixels& pixels) {
    return draw(result, pixels.colour, options.overlays, run.folder());
  };
  const auto collect = [&](const FrameResult& result) {
    run.add(result);
    if (shard) shard->add(result, drawn_of(result));
  };
  const FramesSummary summary = process_frames(files, finder, run.folder(), {look, collect},
                                               progress, options.shard.value_or(Shard()));
  if (shard) shard->commit(details);
  return run.publish(details, summary, watch.seconds(), progress);
}

Totals merge_detections(const Shards& shards, const fs::path& out, Progress& progress) {
  const Stopwatch watch;
  const Finder finder = shards.finder();
  DetectionRun run(out, finder, shards.job().at("image_folders"));
  const auto unpack = [&](const FrameResult& result, const Json& extra, const fs::path& shard) {
    const Drawn drawn = extra;
    if (drawn.has_overlay) {
      const std::string name = overlay_name(result.input);
      write_plainly(run.folder().staged(name),
                    within((shard / name).string(), [&] { return read_file(shard / name); }));
    }
    return drawn;
  };
  const FramesSummary summary =
      shards.play(unpack, std::bind_front(&DetectionRun::add, &run), progress);
  return run.publish(shards.job().at("details"), summary, watch.seconds(), progress);
}

}  // namespace lyco

#include "lyco/detect/detect.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/detect/detection_page.h"
#include "lyco/detect/result_files.h"
#include "lyco/formats/image.h"
#include "lyco/formats/rig_file.h"
#include "lyco/labels/reader.h"
#include "lyco/report/overlay.h"

namespace lyco {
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

Json run_record(const DetectOptions& options, const Rig& rig, const Finder& finder,
                const Totals& totals, const FramesSummary& summary, double seconds) {
  constexpr std::array kOverlayNames{"none", "sample", "all"};
  Json record = finder.record;
  record["inputs"] = options.inputs;
  Json& settings = record["settings"];
  settings["overlays"] = kOverlayNames.at(static_cast<std::size_t>(options.overlays));
  settings["threads"] = thread_limit();
  if (!options.depth.empty()) settings["depth"] = options.depth;
  if (!options.rig.empty()) settings["rig"] = {{"file", options.rig}, {"text", rig_text(rig)}};
  if (!options.camera.empty()) settings["camera"] = options.camera;
  record["totals"] = {{"images", totals.images},   {"failed", totals.failed},
                      {"sightings", totals.fruit}, {"ripe", totals.ripe},
                      {"unripe", totals.unripe},   {"rejected", totals.rejected}};
  record["timings"] = {{"total_s", seconds},
                       {"images_per_s", totals.images / seconds},
                       {"images_resumed", summary.reused}};
  return record;
}

}  // namespace

Totals detect(const DetectOptions& options, Progress& progress) {
  const Stopwatch watch;
  const Rig rig = options.rig.empty() ? Rig() : read_rig(options.rig);
  const std::vector<FrameFile> files = gather_files(options, rig, progress);
  const std::vector<InputImage> inputs = inputs_of(files);
  const Finder finder = make_finder(options.finder, inputs, progress);

  OutputFolder folder(
      options.out, "detect",
      {kImagesTableName, kDetectionsTableName, kDetectionsName, kReportName, kOverlaysName});
  ResultFiles tables(folder, finder.grader.classes(), image_folders(inputs), finder.min_score);
  DetectionPage page;
  Totals totals{.classes = finder.grader.classes()};
  const auto look = [&](const FrameResult& result, const Pixels& pixels) {
    return draw(result, pixels.colour, options.overlays, folder);
  };
  const auto collect = [&](const FrameResult& result) {
    tables.add(result);
    page.add(result, result.failure ? Drawn() : std::any_cast<Drawn>(result.extra));
    totals.add(result);
  };
  const FramesSummary summary = process_frames(files, finder, folder, {look, collect}, progress);

  tables.commit();
  const std::string subtitle =
      fmt::format("{}, ripeness by {}.", finder.description, ripe_by_name(finder.grader.ripe_by()));
  write_file(folder.staged(kReportName), page.render(totals, subtitle, summary.warnings));
  folder.publish(run_record(options, rig, finder, totals, summary, watch.seconds()));
  if (const auto warning = totals.ripeness_warning()) progress.warn(*warning);
  return totals;
}

}  // namespace lyco

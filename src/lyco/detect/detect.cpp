#include "lyco/detect/detect.h"

#include <tbb/parallel_pipeline.h>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/detect/detection_page.h"
#include "lyco/detect/finder.h"
#include "lyco/detect/result_files.h"
#include "lyco/formats/image.h"
#include "lyco/labels/reader.h"
#include "lyco/report/overlay.h"

namespace lyco {
namespace {

constexpr std::size_t kSampleSize = 12;

/// Picks kSampleSize of `count` images, evenly spread.
bool in_sample(std::size_t index, std::size_t count) {
  return index * kSampleSize % count < kSampleSize;
}

ImageResult process(const InputImage& input, const Finder& finder, Overlays overlays, bool sampled,
                    const OutputFolder& folder) {
  ImageResult result{.input = &input};
  cv::Mat image;
  try {
    image = read_image(input.path);
    result.fruit = finder.find(input, image);
  } catch (const Error& error) {
    result.failure = error.what();
    return result;
  }
  result.size = image.size();

  result.has_overlay = overlays == Overlays::kAll || (overlays == Overlays::kSample && sampled);
  if (result.has_overlay) {
    const cv::Mat overlay = draw_fruit(image, result.fruit);
    write_plainly(folder.staged(overlay_name(input)), encode_image(overlay, ".jpg"));
    if (sampled) result.preview = embed_picture(overlay);
  }
  return result;
}

/// Runs `work(i)` for each i below `count` on all cores, and hands the results to `collect` in
/// order and one at a time. Only a few are held at once.
template <typename Work, typename Collect>
void map_in_order(std::size_t count, const Work& work, const Collect& collect) {
  using tbb::filter_mode;
  std::size_t next = 0;
  const auto feed = [&](tbb::flow_control& flow) {
    if (next == count) flow.stop();
    return next++;
  };
  tbb::parallel_pipeline(
      std::size_t{4} * thread_limit(),
      tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, feed) &
          tbb::make_filter<std::size_t, ImageResult>(filter_mode::parallel, work) &
          tbb::make_filter<ImageResult, void>(filter_mode::serial_in_order, collect));
}

Json run_record(const DetectOptions& options, const Finder& finder, const Totals& totals,
                double seconds) {
  constexpr std::array kOverlayNames{"none", "sample", "all"};
  Json record = finder.record;
  record["inputs"] = options.inputs;
  record["settings"].update(
      {{"min_score", finder.min_score},
       {"ripe_by", ripe_by_name(finder.grader.ripe_by())},
       {"overlays", kOverlayNames.at(static_cast<std::size_t>(options.overlays))},
       {"threads", thread_limit()}});
  record["totals"] = {{"images", totals.images},
                      {"failed", totals.failed},
                      {"sightings", totals.fruit},
                      {"ripe", totals.ripe},
                      {"unripe", totals.unripe}};
  record["timings"] = {{"total_s", seconds}, {"images_per_s", totals.images / seconds}};
  return record;
}

void tell(const ImageResult& result, int done, std::size_t count, double seconds,
          Progress& progress) {
  if (result.failure) progress.warn(fmt::format("{}: {}", result.input->path, *result.failure));
  progress.advance(done / static_cast<double>(count),
                   fmt::format("{} of {} images, {:.0f}/s", done, count, done / seconds));
}

}  // namespace

Totals detect(const DetectOptions& options, Progress& progress) {
  const Stopwatch watch;
  const std::vector<InputImage> images = gather_images(options.inputs, progress);
  const Finder finder = options.detections.empty()
                            ? model_finder(options.model, options.detector, progress)
                            : file_finder(options.detections, images, options.detector, progress);

  OutputFolder folder(
      options.out, "detect",
      {kImagesTableName, kDetectionsTableName, kDetectionsName, kReportName, kOverlaysName});
  ResultFiles files(folder, finder.grader.classes(), image_folders(images), finder.min_score);
  DetectionPage page;
  Totals totals{.classes = finder.grader.classes()};
  const auto work = [&](std::size_t i) {
    return process(images[i], finder, options.overlays, in_sample(i, images.size()), folder);
  };
  map_in_order(images.size(), work, [&](const ImageResult& result) {
    files.add(result);
    page.add(result);
    totals.add(result);
    tell(result, totals.images, images.size(), watch.seconds(), progress);
  });

  files.commit();
  write_file(folder.staged(kReportName),
             page.render(totals, fmt::format("{}, ripeness by {}.", finder.description,
                                             ripe_by_name(finder.grader.ripe_by()))));
  folder.publish(run_record(options, finder, totals, watch.seconds()));
  if (const auto warning = totals.ripeness_warning()) progress.warn(*warning);
  return totals;
}

}  // namespace lyco

#include "lyco/detect/detect.h"

#include <tbb/parallel_pipeline.h>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/detect/detection_page.h"
#include "lyco/detect/result_files.h"
#include "lyco/formats/image.h"
#include "lyco/labels/reader.h"
#include "lyco/net/model_file.h"
#include "lyco/report/overlay.h"

namespace lyco {
namespace {

constexpr std::size_t kSampleSize = 12;

/// Picks kSampleSize of `count` images, evenly spread.
bool in_sample(std::size_t index, std::size_t count) {
  return index * kSampleSize % count < kSampleSize;
}

ImageResult process(const InputImage& input, const Detector& detector, Overlays overlays,
                    bool sampled, const OutputFolder& folder) {
  ImageResult result{.input = &input};
  cv::Mat image;
  try {
    image = read_image(input.path);
  } catch (const Error& error) {
    result.failure = error.what();
    return result;
  }
  result.size = image.size();
  result.fruit = detector.detect(image);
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

const char* ripe_by_name(RipeBy ripe_by) { return ripe_by == RipeBy::kClass ? "class" : "colour"; }

Json run_record(const DetectOptions& options, const StoredModel& stored,
                const DetectorSettings& settings, const Totals& totals) {
  constexpr std::array kOverlayNames{"none", "sample", "all"};
  return {{"inputs", options.inputs},
          {"model",
           {{"name", options.model}, {"sha256", stored.sha256}, {"licence", stored.model.licence}}},
          {"settings",
           {{"min_score", settings.min_score},
            {"size", settings.size},
            {"max_detections", settings.max_detections},
            {"ripe_by", ripe_by_name(settings.ripe_by)},
            {"overlays", kOverlayNames.at(static_cast<std::size_t>(options.overlays))},
            {"requested_precision", precision_name(options.detector.precision)},
            {"precision", precision_name(settings.precision)},
            {"threads", thread_limit()}}},
          {"totals",
           {{"images", totals.images},
            {"failed", totals.failed},
            {"sightings", totals.fruit},
            {"ripe", totals.ripe},
            {"unripe", totals.unripe}}}};
}

}  // namespace

Totals detect(const DetectOptions& options, Progress& progress) {
  const Stopwatch watch;
  const StoredModel stored = load_model(options.model);
  const Detector detector(stored.model, options.detector);
  const DetectorSettings& settings = detector.settings();
  if (options.detector.precision == Precision::kBf16 && settings.precision != Precision::kBf16) {
    progress.warn("this processor has no bf16, so f32 is used");
  }
  const std::vector<InputImage> images = gather_images(options.inputs, progress);

  OutputFolder folder(
      options.out, "detect",
      {kImagesTableName, kDetectionsTableName, kDetectionsName, kReportName, kOverlaysName});
  ResultFiles files(folder, stored.model.class_names(), image_folders(images), settings.min_score);
  DetectionPage page;
  Totals totals{.classes = stored.model.classes};
  const Stopwatch working;
  map_in_order(
      images.size(),
      [&](std::size_t i) {
        return process(images[i], detector, options.overlays, in_sample(i, images.size()), folder);
      },
      [&](const ImageResult& result) {
        files.add(result);
        page.add(result);
        totals.add(result);
        if (result.failure)
          progress.warn(fmt::format("{}: {}", result.input->path, *result.failure));
        progress.advance(1.0 * totals.images / static_cast<double>(images.size()),
                         fmt::format("{} of {} images, {:.0f}/s", totals.images, images.size(),
                                     totals.images / working.seconds()));
      });
  files.commit();
  Json record = run_record(options, stored, settings, totals);
  record["timings"] = {{"total_s", watch.seconds()},
                       {"images_per_s", totals.images / working.seconds()}};

  const std::string subtitle = fmt::format(
      "Model {}, score at least {}, ripeness by {}. Totals are sightings: a fruit in two photos "
      "counts twice.",
      options.model, settings.min_score, ripe_by_name(settings.ripe_by));
  write_file(folder.staged(kReportName), page.render(totals, subtitle));
  folder.publish(std::move(record));
  if (const auto warning = totals.ripeness_warning()) progress.warn(*warning);
  return totals;
}

}  // namespace lyco

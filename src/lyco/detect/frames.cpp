#include "lyco/detect/frames.h"

#include <tbb/parallel_pipeline.h>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/text.h"
#include "lyco/core/threads.h"
#include "lyco/detect/depth_check.h"
#include "lyco/detect/finder.h"
#include "lyco/detect/frame_queue.h"
#include "lyco/detect/saved_fruit.h"
#include "lyco/formats/output_folder.h"
#include "lyco/formats/paper_name.h"
#include "lyco/measure/depth_filter.h"

namespace lyco {
namespace {

/// Runs a step whose Error fails this frame alone, and says whether the frame is still good.
template <typename Step>
bool attempt(FrameResult& result, const Step& step) {
  try {
    if (!result.failure) step();
  } catch (const Error& error) {
    result.failure = error.what();
  }
  return !result.failure;
}

void find_fruit(const cv::Mat& image, const Finder& finder, SavedFruit* saved,
                FrameResult& result) {
  const auto find = [&] { result.fruit = finder.find(result.input, image); };
  if (saved == nullptr) {
    attempt(result, find);
    return;
  }
  const std::uint64_t key = saved->key(result.input.name, image);
  if (auto fruit = saved->find(key, image.size())) {
    result.fruit = std::move(*fruit);
    result.reused = true;
  } else if (attempt(result, find)) {
    saved->save(key, result.fruit);
  }
}

FrameResult process(PendingFrame frame, const Finder& finder, SavedFruit* saved,
                    const FrameHandlers& handlers) {
  FrameResult result = std::move(frame.result);
  Pixels pixels;
  if (!attempt(result, [&] { require_fit(pixels = frame.develop(), result.camera); }))
    return result;
  find_fruit(pixels.colour, finder, saved, result);
  if (result.failure) return result;
  result.size = pixels.colour.size();
  result.has_depth = !pixels.depth.empty();
  result.measurements = measure_fruit(result.fruit, pixels.depth, result.camera, handlers.discs);
  if (handlers.look) result.extra = handlers.look(result, pixels);
  return result;
}

}  // namespace

FramesSummary process_frames(const std::vector<FrameFile>& files, const Finder& finder,
                             const OutputFolder& folder, const FrameHandlers& handlers,
                             Progress& progress, Shard shard) {
  const Stopwatch watch;
  FrameQueue queue(files, shard);
  const auto saved = finder.record.at("model").is_null()
                         ? nullptr
                         : std::make_unique<SavedFruit>(folder.path(), finder);
  FramesSummary summary;
  DepthCheck depth_check;

  const auto feed = [&](tbb::flow_control& flow) {
    std::optional<PendingFrame> frame = queue.next();
    if (!frame) flow.stop();
    return std::move(frame).value_or(PendingFrame());
  };
  const auto work = [&](PendingFrame frame) {
    return process(std::move(frame), finder, saved.get(), handlers);
  };
  double done = 0;
  const auto collect = [&](FrameResult result) {
    warn_of_failure(result, progress);
    const double count = std::max(static_cast<double>(queue.expected()), ++done);
    progress.advance(done / count,
                     fmt::format("{} of {} images, {:.0f}/s", done, count, done / watch.seconds()));
    summary.reused += result.reused ? 1 : 0;
    depth_check.add(result);
    handlers.collect(result);
  };
  using tbb::filter_mode;
  tbb::parallel_pipeline(
      std::size_t{4} * thread_limit(),
      tbb::make_filter<void, PendingFrame>(filter_mode::serial_in_order, feed) &
          tbb::make_filter<PendingFrame, FrameResult>(filter_mode::parallel, work) &
          tbb::make_filter<FrameResult, void>(filter_mode::serial_in_order, collect));

  if (summary.reused > 0) {
    progress.note(fmt::format("Resumed: an unfinished run had found the fruit in {}.",
                              counted(summary.reused, "image")));
  }
  summary.warnings = depth_check.report(progress);
  return summary;
}

void warn_of_failure(const FrameResult& result, Progress& progress) {
  if (!result.failure) return;
  const std::string& name = result.input.name;
  const std::string frame = result.time_s ? name.substr(name.rfind('#')) : "";
  progress.warn(fmt::format("{}{}: {}", result.input.path, frame, *result.failure));
}

void require_fit(const Pixels& pixels, const Camera& camera) {
  if (camera.size && *camera.size != pixels.colour.size()) {
    throw Error("is {}x{}, but the rig's camera \"{}\" takes {}x{}", pixels.colour.cols,
                pixels.colour.rows, camera.name, camera.size->width, camera.size->height);
  }
  require_usable_cut_off(pixels.depth, camera);
}

std::vector<InputImage> inputs_of(const std::vector<FrameFile>& files) {
  std::vector<InputImage> inputs(files.size());
  std::ranges::transform(files, inputs.begin(), &FrameFile::input);
  return inputs;
}

const Camera& camera_of(const fs::path& file, const Rig& rig, const std::string& fallback) {
  return *within(file.string(), [&] {
    const std::string height = parse_paper_name(file.string()).camera;
    if (!height.empty() && (fallback.empty() || rig.find(height) != nullptr))
      return &rig.at(height);
    const Camera* namesake = rig.find(file.stem().string());
    if (namesake != nullptr && is_footage_name(file)) return namesake;
    for (fs::path folder = file.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
      if (const Camera* camera = rig.find(folder.filename().string())) return camera;
    }
    if (!fallback.empty()) return &rig.at(fallback);
    if (rig.cameras.size() == 1) return rig.cameras.data();
    throw Error(
        "its name does not say which of the cameras {} took it; give --camera, or put it in a "
        "folder of the camera's name",
        rig.names());
  });
}

}  // namespace lyco

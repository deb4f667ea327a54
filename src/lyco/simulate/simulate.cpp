#include "lyco/simulate/simulate.h"

#include <tbb/parallel_for.h>

#include <set>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/io/output_folder.h"
#include "lyco/simulate/photo.h"
#include "lyco/simulate/rigs.h"
#include "lyco/simulate/run_files.h"
#include "lyco/simulate/stereo.h"

namespace lyco::sim {
namespace {

constexpr const char* kTruthName = "truth";

Rig choose_cameras(const SimulateOptions& options) {
  Rig rig = load_rig(options.rig);
  for (const std::string& name : options.cameras) rig.at(name);
  std::erase_if(rig.cameras, [&](const Camera& camera) {
    return !options.cameras.empty() && std::ranges::count(options.cameras, camera.name) == 0;
  });
  if (options.format == RunFormat::kVideo) rig.cameras.resize(1);
  std::set<int> heights;
  for (const Camera& camera : rig.cameras) {
    if (options.format == RunFormat::kPaper &&
        !heights.insert(cvRound(camera.position_mm[2])).second) {
      throw UsageError("the paper's names tell cameras by height, which \"{}\" shares with another",
                       camera.name);
    }
  }
  return rig;
}

DriveOptions choose_drive(const SimulateOptions& options) {
  DriveOptions drive = options.drive;
  if (options.format != RunFormat::kFrames && drive.faces != Faces::kRight) {
    throw UsageError("only --format frames can say which face a picture shows; leave out --faces");
  }
  if (options.format == RunFormat::kVideo) {
    if (options.greenhouse.rows > 1) throw UsageError("a video shows one row; leave out --rows");
    drive.hand_held = true;
    drive.sway_deg = 0;
  }
  return drive;
}

Json run_record(const SimulateOptions& options, const DriveOptions& drive, const Simulated& made) {
  constexpr std::array kFormats{"frames", "paper", "video"};
  constexpr std::array kFaces{"right", "both", "alternate"};
  return {{"settings",
           {{"rig", options.rig},
            {"cameras", options.cameras},
            {"format", kFormats.at(static_cast<std::size_t>(options.format))},
            {"rows", options.greenhouse.rows},
            {"length_m", options.greenhouse.length_m},
            {"plot_length_m", options.greenhouse.plot_length_m},
            {"seed", options.greenhouse.seed},
            {"step_mm", drive.step_mm},
            {"faces", kFaces.at(static_cast<std::size_t>(drive.faces))},
            {"waits", drive.waits},
            {"reversals", drive.reversals},
            {"slip", drive.slip},
            {"position_noise_mm", drive.position_noise_mm},
            {"sway_deg", drive.sway_deg},
            {"dropped_camera", drive.dropped_camera},
            {"missed", options.faults.missed},
            {"false_rate", options.faults.false_rate}}},
          {"totals", {{"pictures", made.pictures}, {"visible", made.visible.size()}}}};
}

}  // namespace

Simulated simulate(const SimulateOptions& options, Progress& progress) {
  const Rig rig = choose_cameras(options);
  const DriveOptions drive = choose_drive(options);
  const Greenhouse greenhouse = grow_greenhouse(options.greenhouse);
  const std::vector<Exposure> exposures = plan_drive(options.greenhouse, rig, drive);

  std::vector<std::string> names = RunFiles::names();
  names.emplace_back(kTruthName);
  OutputFolder folder(options.out, "simulate", names);
  fs::create_directory(folder.staged(kTruthName));
  TruthFiles truth(folder.staged(kTruthName), greenhouse, options.faults);
  RunFiles files(folder.staged(""), options.format, rig);

  const auto take = [&](std::size_t i) {
    const Exposure& exposure = exposures[i];
    const Camera& camera = rig.cameras[exposure.camera];
    Random random{options.greenhouse.seed, 2, 0, i};
    View view = look(greenhouse, camera, exposure);
    Pixels pixels{photograph(view, random)};
    if (options.format != RunFormat::kVideo) {
      pixels.depth = measure_depth(view, camera.depth_unit_mm, random);
    }
    return std::pair(TruePicture{files.store(i, exposure, pixels), camera.name,
                                 pixels.colour.size(), exposure, std::move(view.masks)},
                     pixels.colour);
  };
  const Stopwatch watch;
  const std::size_t count = exposures.size();
  std::vector<std::pair<TruePicture, cv::Mat>> batch(std::size_t{8} * thread_limit());
  for (std::size_t first = 0; first < count; first += batch.size()) {
    const std::size_t end = std::min(first + batch.size(), count);
    tbb::parallel_for(first, end, [&](std::size_t i) { batch[i - first] = take(i); });
    for (std::size_t i = first; i < end; ++i) {
      truth.add(batch[i - first].first);
      files.add(exposures[i], batch[i - first].second);
    }
    const auto done = static_cast<double>(end);
    progress.advance(
        done / static_cast<double>(count),
        fmt::format("{} of {} pictures, {:.0f}/s", end, count, done / watch.seconds()));
  }

  files.commit(greenhouse.plots);
  Simulated made{count, greenhouse.plots, truth.commit()};
  folder.publish(run_record(options, drive, made));
  return made;
}

}  // namespace lyco::sim

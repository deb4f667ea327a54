#include "lyco/simulate/simulate.h"

#include <tbb/parallel_for.h>

#include <set>

#include "lyco/core/error.h"
#include "lyco/core/stopwatch.h"
#include "lyco/core/threads.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/rig_file.h"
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
  if (options.format == RunFormat::kVideo)
    rig.cameras = {as_phone(rig.cameras.front(), options.phone)};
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
  if (options.format == RunFormat::kPaper && drive.faces != Faces::kRight) {
    throw UsageError("the paper's names cannot say which face a picture shows; leave out --faces");
  }
  if (options.format == RunFormat::kVideo) {
    drive.hand = options.hand;
    drive.sway_deg = 0;
  } else if (options.hand != HandOptions() || options.phone != PhoneOptions()) {
    throw UsageError("the options of a hand-held camera need --format video");
  }
  return drive;
}

/// A phone reads its sensor in most of a frame's time, and no more slowly for a lower frame rate.
double readout_s(const SimulateOptions& options) {
  return options.phone.rolling_shutter ? 0.75 / std::max(options.hand.frames_per_s, 30.0) : 0;
}

/// The blur is that of the plants in the middle of the picture.
Light light_of(const SimulateOptions& options, const Lens& lens, const Exposure& exposure) {
  if (!options.phone.blur) return {options.daylight};
  const double shutter_s = std::min(0.01, 1 / options.hand.frames_per_s);
  const cv::Vec3d ahead(0, 0, options.hand.distance_mm);
  return {options.daylight,
          lens.project(ahead + shutter_s * drift_of(ahead, exposure)) - lens.project(ahead)};
}

Json video_record(const HandOptions& hand, const PhoneOptions& phone) {
  constexpr std::array kWalks{"along", "back", "sweep", "turn"};
  return {{"walk", kWalks.at(static_cast<std::size_t>(hand.walk))},
          {"distance_mm", hand.distance_mm},
          {"fps", hand.frames_per_s},
          {"yaw_deg", phone.yaw_deg},
          {"pitch_deg", phone.pitch_deg},
          {"roll_deg", phone.roll_deg},
          {"size", {phone.size.width, phone.size.height}},
          {"fov_deg", phone.fov_deg},
          {"fisheye", phone.fisheye},
          {"barrel", phone.barrel},
          {"rolling_shutter", phone.rolling_shutter},
          {"blur", phone.blur}};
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
            {"passes", drive.passes},
            {"zero_shift_mm", drive.zero_shift_mm},
            {"mount_error_deg", options.mount_error_deg},
            {"single_row", options.greenhouse.single_row},
            {"wind_mm", options.greenhouse.wind_mm},
            {"markers", options.greenhouse.markers},
            {"hidden_markers", options.greenhouse.hidden_markers},
            {"daylight", options.daylight},
            {"video", drive.hand ? video_record(*drive.hand, options.phone) : Json()},
            {"missed", options.faults.missed},
            {"false_rate", options.faults.false_rate}}},
          {"totals", {{"pictures", made.pictures}, {"visible", made.visible.size()}}}};
}

}  // namespace

Simulated simulate(const SimulateOptions& options, Progress& progress) {
  const Rig rig = choose_cameras(options);
  const DriveOptions drive = choose_drive(options);
  GreenhouseOptions crop = options.greenhouse;
  crop.marker_height_mm = rig.cameras.front().position_mm[2];
  const Greenhouse greenhouse = grow_greenhouse(crop);
  const Rig true_rig = mount_badly(rig, options.mount_error_deg, options.greenhouse.seed);
  const std::vector<Exposure> exposures = plan_drive(options.greenhouse, true_rig, drive);
  std::vector<Lens> lenses;
  lenses.reserve(rig.cameras.size());
  for (const Camera& camera : rig.cameras) lenses.emplace_back(camera, options.phone.fisheye);

  std::vector<std::string> names = RunFiles::names();
  names.emplace_back(kTruthName);
  OutputFolder folder(options.out, "simulate", names);
  fs::create_directory(folder.staged(kTruthName));
  TruthFiles truth(folder.staged(kTruthName), greenhouse, options.faults);
  RunFiles files(folder.staged(""), options, rig);
  write_file(
      folder.staged(kTruthName) / "rig.toml",
      (options.phone.fisheye ? "# The lens is an equidistant fisheye, which no field here says.\n"
                             : "") +
          rig_text(true_rig));

  const auto take = [&](std::size_t i) {
    const Exposure& exposure = exposures[i];
    const Camera& camera = rig.cameras[exposure.camera];
    Random random{options.greenhouse.seed, 2, 0, i};
    const Lens& lens = lenses[exposure.camera];
    View view = look(greenhouse, lens, exposure, readout_s(options));
    Pixels pixels{photograph(view, lens, light_of(options, lens, exposure), random)};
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

#include "lyco/simulate/run_files.h"

#include <fmt/chrono.h>

#include <opencv2/imgproc.hpp>

#include "lyco/formats/csv.h"
#include "lyco/formats/data_table.h"
#include "lyco/formats/image.h"
#include "lyco/formats/rig_file.h"
#include "lyco/simulate/stereo.h"

namespace lyco::sim {
namespace {

constexpr const char* kVideoName = "row.mp4";

std::chrono::sys_seconds clock_time(const Exposure& exposure) {
  constexpr std::chrono::sys_days kNight = std::chrono::June / 1 / 2026;
  return kNight + std::chrono::hours(22) + std::chrono::seconds(cvFloor(exposure.time_s));
}

struct PictureNames {
  std::string colour;
  std::string depth;
};

PictureNames frame_names(std::size_t index) {
  return {fmt::format("color/{:06}.jpg", index), fmt::format("depth/{:06}.png", index)};
}

PictureNames paper_names(const Exposure& exposure, const Camera& camera) {
  const std::string stem = fmt::format(
      "RealSense_T{:%Y%m%d_%H%M%S}_R{:02}_P{:06}_H{:04}_A+000", clock_time(exposure), exposure.row,
      std::max(cvRound(exposure.reported_position_mm), 0), cvRound(camera.position_mm.z));
  return {fmt::format("RGB/{}_RGB.tiff", stem), fmt::format("Depth/{}_DEPTH.tiff", stem)};
}

}  // namespace

std::vector<std::string> RunFiles::names() {
  return {"frames.csv", "rig.toml", "layout.csv", "color", "depth", "RGB", "Depth", kVideoName};
}

RunFiles::RunFiles(fs::path folder, RunFormat format, const Rig& rig)
    : folder_(std::move(folder)),
      format_(format),
      rig_(&rig),
      frames_(
          csv_row("color", "depth", "camera", "row", "position_mm", "time", "side", "heading")) {}

std::string RunFiles::store(std::size_t index, const Exposure& exposure,
                            const Pixels& pixels) const {
  if (format_ == RunFormat::kVideo) return fmt::format("{}#{}", kVideoName, index);
  const Camera& camera = rig_->cameras[exposure.camera];
  PictureNames names = frame_names(index);
  cv::Mat depth = pixels.depth;
  if (format_ == RunFormat::kPaper) {
    names = paper_names(exposure, camera);
    cv::cvtColor(depth_picture(pixels.depth, camera.depth_unit_mm), depth, cv::COLOR_GRAY2RGB);
  }
  write_plainly(folder_ / names.colour, encode_image(pixels.colour, extension_of(names.colour)));
  write_plainly(folder_ / names.depth, encode_image(depth, extension_of(names.depth)));
  return names.colour;
}

void RunFiles::add(std::size_t index, const Exposure& exposure, const cv::Mat& colour) {
  if (format_ == RunFormat::kVideo) {
    if (!video_) video_ = create_video(folder_ / kVideoName, colour.size(), 30);
    video_->add(colour);
  }
  const PictureNames names = frame_names(index);
  frames_ += csv_row(names.colour, names.depth, rig_->cameras[exposure.camera].name, exposure.row,
                     round_to(exposure.reported_position_mm, 1),
                     fmt::format("{:%FT%T}", clock_time(exposure)), side_name(exposure.side),
                     exposure.heading);
}

void RunFiles::commit(const std::vector<TruePlot>& plots) {
  video_.reset();
  if (format_ == RunFormat::kFrames) write_file(folder_ / "frames.csv", frames_);
  if (format_ != RunFormat::kPaper) write_file(folder_ / "rig.toml", rig_text(*rig_));
  std::string layout = csv_row("plot", "row", "start_mm", "end_mm", "genotype");
  for (const TruePlot& plot : plots) {
    layout += csv_row(plot.name, plot.row, plot.start_mm, plot.end_mm, plot.genotype.name);
  }
  write_file(folder_ / "layout.csv", layout);
}

}  // namespace lyco::sim

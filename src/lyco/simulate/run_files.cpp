#include "lyco/simulate/run_files.h"

#include <fmt/chrono.h>

#include <opencv2/imgproc.hpp>

#include "lyco/core/table.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/rig_file.h"
#include "lyco/io/table/csv.h"
#include "lyco/simulate/stereo.h"

namespace lyco::sim {
namespace {

constexpr const char* kVideoName = "row.mp4";
constexpr const char* kVideosName = "videos";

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
      std::max(cvRound(exposure.reported_position_mm), 0), cvRound(camera.position_mm[2]));
  return {fmt::format("RGB/{}_RGB.tiff", stem), fmt::format("Depth/{}_DEPTH.tiff", stem)};
}

Table frame_table(const std::vector<Exposure>& exposures, const Rig& rig) {
  TableOf table("frames", exposures);
  table.add("color", [](std::size_t i) { return frame_names(i).colour; })
      .add("depth", [](std::size_t i) { return frame_names(i).depth; });
  return table.with("camera", [&](const Exposure& one) { return rig.cameras[one.camera].name; })
      .with("row", &Exposure::row)
      .with("position_mm", &Exposure::reported_position_mm, 1)
      .with("time", [](const Exposure& one) { return fmt::format("{:%FT%T}", clock_time(one)); })
      .with("side", [](const Exposure& one) { return side_name(one.side); })
      .with("heading", &Exposure::heading);
}

Table plot_table(const std::vector<TruePlot>& plots, bool by_markers) {
  const auto genotype = [](const TruePlot& plot) { return plot.genotype.name; };
  TableOf table("layout", plots);
  table.with("plot", &TruePlot::name);
  if (by_markers) {
    return table.with("start_marker", &TruePlot::start_marker)
        .with("end_marker", [](const TruePlot& plot) { return plot.start_marker + 1; })
        .with("genotype", genotype)
        .with("block", &TruePlot::block);
  }
  return table.with("row", &TruePlot::row)
      .with("start_mm", &TruePlot::start_mm)
      .with("end_mm", &TruePlot::end_mm)
      .with("genotype", genotype);
}

}  // namespace

std::vector<std::string> RunFiles::names() {
  return {"frames.csv", "rig.toml", "layout.csv", "color",    "depth",
          "RGB",        "Depth",    kVideoName,   kVideosName};
}

RunFiles::RunFiles(fs::path folder, const SimulateOptions& options, const Rig& rig)
    : folder_(std::move(folder)), format_(options.format), options_(&options), rig_(&rig) {}

std::string RunFiles::video_name(const Exposure& exposure) const {
  const DriveOptions& drive = options_->drive;
  if (options_->greenhouse.rows == 1 && drive.faces != Faces::kBoth && drive.passes == 1) {
    return kVideoName;
  }
  return fmt::format("{}/row{}_{}{}.mp4", kVideosName, exposure.row, side_name(exposure.side),
                     exposure.pass > 0 ? fmt::format("_{}", exposure.pass + 1) : "");
}

std::string RunFiles::store(std::size_t index, const Exposure& exposure,
                            const Pixels& pixels) const {
  if (format_ == RunFormat::kVideo)
    return fmt::format("{}#{}", video_name(exposure), exposure.frame);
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

void RunFiles::add(const Exposure& exposure, const cv::Mat& colour) {
  if (format_ == RunFormat::kVideo) {
    if (exposure.frame == 0) {
      if (video_) video_->finish();
      const fs::path path = folder_ / video_name(exposure);
      fs::create_directories(path.parent_path());
      video_ = create_video(path, colour.size(), options_->hand.frames_per_s);
    }
    video_->add(colour);
  }
  exposures_.push_back(exposure);
}

void RunFiles::commit(const std::vector<TruePlot>& plots) {
  if (video_) video_->finish();
  if (format_ == RunFormat::kFrames) {
    write_csv(folder_ / "frames.csv", frame_table(exposures_, *rig_));
    write_file(folder_ / "rig.toml", rig_text(*rig_));
  }
  write_csv(folder_ / "layout.csv",
            plot_table(plots, options_->greenhouse.markers && format_ == RunFormat::kVideo));
}

}  // namespace lyco::sim

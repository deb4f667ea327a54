#include "lyco/api/arguments.h"
#include "lyco/core/version.h"
#include "lyco/detect/detect.h"
#include "lyco/formats/rig_file.h"
#include "lyco/survey/survey.h"

namespace lyco::api {
namespace {

struct Warnings : Progress {
  std::vector<std::string> all;

  void warn(const std::string& message) override { all.push_back(message); }
};

}  // namespace

const char* version() { return kVersion; }

std::vector<Camera> read_rig(const std::string& path) {
  std::vector<Camera> cameras;
  for (const lyco::Camera& own : lyco::read_rig(path).cameras) {
    const auto [width, height] = own.size.value_or(cv::Size());
    const auto [fx, fy, cx, cy] = own.intrinsics.value_or(Intrinsics());
    const auto [x, y, z] = own.position_mm;
    const auto [yaw, pitch, roll] = own.rotation_deg;
    cameras.push_back({own.name,
                       width,
                       height,
                       fx,
                       fy,
                       cx,
                       cy,
                       {x, y, z},
                       yaw,
                       pitch,
                       roll,
                       own.depth_unit_mm,
                       own.foreground_mm,
                       own.foreground_intensity});
  }
  return cameras;
}

Outcome detect_files(const std::vector<std::string>& inputs, const std::string& out,
                     const std::string& depth, const std::string& rig, const std::string& camera,
                     const Options& options) {
  Warnings warnings;
  const Totals totals = detect({.inputs = {inputs.begin(), inputs.end()},
                                .out = out,
                                .finder = own_options(options),
                                .depth = depth,
                                .rig = rig,
                                .camera = camera},
                               warnings);
  return {totals.images, totals.failed, totals.fruit, 0, warnings.all};
}

Outcome survey_run(const std::string& run, const std::string& out, const std::string& plots,
                   const std::string& rig, const Options& options) {
  Warnings warnings;
  const Surveyed surveyed = survey({.source = {.run = run, .rig = rig},
                                    .out = out,
                                    .layout = plots,
                                    .finder = own_options(options)},
                                   warnings);
  return {surveyed.frames, surveyed.failed_frames, static_cast<std::int64_t>(surveyed.fruit),
          surveyed.plots.without_count, warnings.all};
}

}  // namespace lyco::api

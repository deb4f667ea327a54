#include "lyco/survey/source.h"

#include <algorithm>
#include <set>

#include "lyco/core/error.h"
#include "lyco/formats/paper_name.h"
#include "lyco/formats/rig_file.h"
#include "lyco/survey/position_log.h"

namespace lyco {
namespace {

/// Null if the run has none.
std::shared_ptr<const Rig> find_rig(const SourceOptions& options) {
  const fs::path path = options.rig.empty() ? options.run / "rig.toml" : options.rig;
  if (options.rig.empty() && !fs::exists(path)) return nullptr;
  auto rig = std::make_shared<const Rig>(read_rig(path));
  for (const Camera& camera : rig->cameras) within(path.string(), [&] { facing(camera, 1); });
  return rig;
}

std::vector<FrameFile> footage_files(const std::vector<InputImage>& inputs, const Rig* rig,
                                     const std::string& camera) {
  std::vector<FrameFile> files;
  files.reserve(inputs.size());
  for (const InputImage& input : inputs) {
    files.push_back({input, {}, rig == nullptr ? nullptr : &camera_of(input.path, *rig, camera)});
  }
  return files;
}

/// Each video is a row of its name.
Source read_videos(const std::vector<InputImage>& videos, const std::shared_ptr<const Rig>& rig,
                   const SourceOptions& options) {
  Source source{SourceKind::kVideos, rig, footage_files(videos, rig.get(), options.camera)};
  std::vector<Stamp> stamps;
  stamps.reserve(videos.size());
  for (const InputImage& video : videos) {
    stamps.push_back({{.row = fs::path(video.name).replace_extension().string()}});
  }
  source.stamp_files(std::move(stamps));
  if (source.rows.size() < videos.size()) {
    throw Error("{}: two videos differ only in their extension; name each after its own row",
                options.run.string());
  }
  return source;
}

Source read_recordings(const std::vector<InputImage>& recordings, std::shared_ptr<const Rig> rig,
                       const SourceOptions& options) {
  const fs::path folder = fs::is_directory(options.run) ? options.run : options.run.parent_path();
  if (!rig) rig = find_rig({.run = folder});
  if (!rig && recordings.size() > 1) {
    throw Error("{}: several recordings need a rig.toml that says where their cameras are",
                folder.string());
  }
  const fs::path path = options.positions.empty() ? folder / "positions.csv" : options.positions;
  if (!fs::exists(path)) {
    throw Error(
        "{}: is missing; recordings are placed by a log with the columns time,row,position_mm",
        path.string());
  }
  const auto log = std::make_shared<const PositionLog>(path, rig.get());
  return {SourceKind::kRecordings, rig, footage_files(recordings, rig.get(), options.camera),
          log->rows(), [log](const FrameResult& frame) {
            return frame.time_s ? log->at(*frame.time_s, frame.camera.name) : std::nullopt;
          }};
}

}  // namespace

void Source::stamp_files(std::vector<Stamp> stamps) {
  std::set<std::string> known;
  for (const Stamp& one : stamps) {
    if (known.insert(one.placement.row).second) rows.push_back(one.placement.row);
  }
  stamp = [stamps = std::move(stamps)](const FrameResult& frame) { return stamps[frame.file]; };
}

Source open_source(const SourceOptions& options, Progress& progress) {
  const fs::path table = options.run / "frames.csv";
  if (extension_of(options.run) == ".csv" && fs::is_regular_file(options.run)) {
    return read_frames_table(options.run,
                             find_rig({.run = options.run.parent_path(), .rig = options.rig}));
  }
  const std::shared_ptr<const Rig> rig = find_rig(options);
  if (fs::exists(table)) return read_frames_table(table, rig);

  const std::vector<InputImage> inputs = gather_images({options.run}, progress);
  const auto all_are = [&](const auto& is_kind) {
    return std::ranges::all_of(inputs, is_kind, &InputImage::path);
  };
  if (all_are(is_recording_name)) return read_recordings(inputs, rig, options);
  if (all_are(is_video_name)) return read_videos(inputs, rig, options);
  if (!all_are([](const std::string& path) { return !parse_paper_name(path).position_mm; })) {
    return read_paper_names(options.run, inputs, rig.get(), progress);
  }
  throw Error(
      "{}: is no run. Give a folder with a frames.csv (color,depth,camera,row,position_mm), with "
      "images named as the paper's are, with .bag recordings or with videos; or one video. For "
      "photos that do not overlap, use `lyco detect`",
      options.run.string());
}

}  // namespace lyco

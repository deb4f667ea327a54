#include "lyco/sources/survey_source.h"

#include <algorithm>
#include <set>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/paper_name.h"
#include "lyco/io/rig_file.h"
#include "lyco/io/video/bag.h"
#include "lyco/io/video/footage.h"
#include "lyco/sources/plot_photos.h"
#include "lyco/sources/position_log.h"
#include "lyco/tracking/tracked_frame.h"

namespace lyco {
namespace {

using SharedRig = std::shared_ptr<const Rig>;

/// Null if the run has none.
SharedRig find_rig(const fs::path& folder, const SurveyOptions& options) {
  const fs::path path = options.rig.empty() ? folder / "rig.toml" : fs::path(options.rig);
  if (options.rig.empty() && !fs::exists(path)) return nullptr;
  auto rig = std::make_shared<const Rig>(read_rig(path));
  for (const Camera& camera : rig->cameras) within(path.string(), [&] { facing(camera, 1); });
  return rig;
}

std::vector<InputFile> with_cameras(std::vector<InputFile> files, const SharedRig& rig,
                                    const SurveyOptions& options) {
  for (InputFile& file : files) {
    if (rig) file.camera = &camera_of(file.path, *rig, options.camera);
  }
  return files;
}

/// Each video is a row of its name.
SurveySource read_videos(const fs::path& run, const std::vector<InputFile>& videos,
                         const SharedRig& rig, const SurveyOptions& options) {
  SurveySource source{SourceKind::kVideos, rig, with_cameras(videos, rig, options)};
  std::vector<SurveySource::Stamp> stamps;
  stamps.reserve(videos.size());
  for (const InputFile& video : videos)
    stamps.push_back({{.row = fs::path(video.name).replace_extension().string()}});
  source.stamp_files(std::move(stamps));
  if (source.rows.size() < videos.size()) {
    throw Error("{}: two videos differ only in their extension; name each after its own row",
                run.string());
  }
  return source;
}

/// Or else the user would be asked for a rig and a log, and then still be refused.
void require_one_playable(const std::vector<InputFile>& recordings) {
  for (const InputFile& file : recordings) {
    try {
      within(file.path, [&] { require_realsense_bag(file.path); });
      return;
    } catch (const Error&) {
      if (&file == &recordings.back()) throw;
    }
  }
}

SurveySource read_recordings(const fs::path& run, const std::vector<InputFile>& recordings,
                             const SurveyOptions& options) {
  const fs::path folder = fs::is_directory(run) ? run : run.parent_path();
  const SharedRig rig = find_rig(folder, options);
  require_one_playable(recordings);
  if (!rig && recordings.size() > 1) {
    throw Error("{}: several recordings need a rig.toml that says where their cameras are",
                folder.string());
  }
  const fs::path path =
      options.positions.empty() ? folder / "positions.csv" : fs::path(options.positions);
  if (!fs::exists(path)) {
    throw Error(
        "{}: is missing; recordings are placed by a log with the columns time,row,position_mm",
        path.string());
  }
  const auto log = std::make_shared<const PositionLog>(path, rig.get());
  return {SourceKind::kRecordings, rig, with_cameras(recordings, rig, options), log->rows(),
          [log](Frame& frame) { log->place(frame); }};
}

}  // namespace

void SurveySource::stamp_files(std::vector<Stamp> stamps) {
  std::set<std::string> known;
  for (const Stamp& one : stamps) {
    if (known.insert(one.place.row).second) rows.push_back(one.place.row);
  }
  place = [stamps = std::move(stamps)](Frame& frame) {
    frame.place = stamps.at(frame.file).place;
    if (const std::optional<Time>& time = stamps.at(frame.file).time) frame.time = time;
  };
}

SurveySource open_survey_source(const fs::path& run, const SurveyOptions& options,
                                Progress& progress) {
  if (extension_of(run) == ".csv" && fs::is_regular_file(run))
    return read_frames_table(run, find_rig(run.parent_path(), options));
  const SharedRig rig = find_rig(run, options);
  if (const fs::path table = run / "frames.csv"; fs::exists(table))
    return read_frames_table(table, rig);

  const std::vector<InputFile> files = gather_files({run}, progress, {}, Prefer::kFootage);
  const auto all_are = [&](const auto& is_kind) {
    return std::ranges::all_of(files, is_kind, &InputFile::path);
  };
  if (all_are(is_recording_name)) return read_recordings(run, files, options);
  if (all_are(is_video_name)) return read_videos(run, files, rig, options);
  if (!all_are([](const std::string& path) { return !parse_paper_name(path).position_mm; })) {
    return read_paper_names(run, files, rig.get(), progress);
  }
  if (!options.plots.empty() && all_are(is_image_name)) {
    if (const Layout layout = read_layout(options.plots, {}, progress);
        layout.extent == Extent::kNames)
      return read_plot_photos({SourceKind::kVideos, rig, with_cameras(files, rig, options)},
                              layout);
  }
  throw Error(
      "{}: is no run. Give a folder with a frames.csv (color,depth,camera,row,position_mm), with "
      "images whose names hold places, with .bag recordings or with videos; or one video. For "
      "photos named after plots, give --plots a table with the column plot. For other photos, use "
      "`lyco detect`",
      run.string());
}

}  // namespace lyco

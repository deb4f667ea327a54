#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lyco/detect/frames.h"
#include "lyco/formats/date.h"
#include "lyco/survey/survey_frame.h"

namespace lyco {

/// Where and when a frame was taken.
struct Stamp {
  Placement placement;
  std::optional<Time> time;
};

enum class SourceKind : std::uint8_t {
  kFramesTable,
  kPaperNames,  ///< They give no heading.
  kRecordings,
  kVideos,  ///< They give no positions.
};

/// The files of a run, and what places their frames.
struct Source {
  SourceKind kind = SourceKind::kFramesTable;
  std::shared_ptr<const Rig> rig;  ///< `files` point into it.
  std::vector<FrameFile> files;
  std::vector<std::string> rows;  ///< Each once.
  /// Nothing for a frame that was taken in no row.
  std::function<std::optional<Stamp>(const FrameResult&)> stamp;

  /// Sets `rows` and `stamp`, where each file has one stamp.
  void stamp_files(std::vector<Stamp> stamps);
};

struct SourceOptions {
  fs::path run;        ///< A folder, a video or a recording.
  fs::path rig;        ///< In place of the run's rig.toml.
  fs::path positions;  ///< In place of the positions.csv beside recordings.
  std::string camera;  ///< Which of the rig's took a video or a recording, if no name says.
};

/// Reads all but the pixels, so that faults in tables, names and the rig are Errors here.
Source open_source(const SourceOptions& options, Progress& progress);

/// Reads a frames.csv. The rig may be null for one camera without depth.
Source read_frames_table(const fs::path& path, std::shared_ptr<const Rig> rig);
/// Places images by their names. Without a rig, the cameras are level and at the names' heights.
Source read_paper_names(const fs::path& folder, const std::vector<InputImage>& images,
                        const Rig* rig, Progress& progress);

}  // namespace lyco

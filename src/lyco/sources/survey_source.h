#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lyco/pipeline/survey.h"
#include "lyco/sources/inputs.h"

namespace lyco {

/// The files of a run, and what places their frames.
struct SurveySource {
  /// Where and when a file was taken.
  struct Stamp {
    Place place;
    std::optional<Time> time;
  };

  SourceKind kind = SourceKind::kFramesTable;
  std::shared_ptr<const Rig> rig;  ///< `files` point into it. Null if the run has none.
  std::vector<InputFile> files;
  std::vector<std::string> rows;  ///< Each once.
  /// Gives a frame its place and time, unless it was taken in no row.
  std::function<void(Frame&)> place;

  /// Sets `rows` and `place`, where each file has one stamp. A stamp's time overrules the file's
  /// own.
  void stamp_files(std::vector<Stamp> stamps);
};

/// `run` is a folder, a table, a video or a recording. Reads all but the pixels, so that faults in
/// tables, names and the rig are Errors here.
SurveySource open_survey_source(const fs::path& run, const SurveyOptions& options,
                                Progress& progress);

/// Reads a frames.csv. The rig may be null for one camera without depth.
SurveySource read_frames_table(const fs::path& path, std::shared_ptr<const Rig> rig);

/// Places images by their names. Without a rig, the cameras are level and at the names' heights.
SurveySource read_paper_names(const fs::path& folder, const std::vector<InputFile>& images,
                              const Rig* rig, Progress& progress);

}  // namespace lyco

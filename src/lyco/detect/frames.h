#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/core/fruit.h"
#include "lyco/core/progress.h"
#include "lyco/detect/inputs.h"
#include "lyco/detect/shard.h"
#include "lyco/formats/depth.h"
#include "lyco/formats/footage.h"
#include "lyco/measure/measurement.h"

// The frame pipeline of `detect` and `survey`: decode, find the fruit, measure them.

namespace lyco {

struct Finder;
class OutputFolder;

/// An image, or by its extension a video or a RealSense recording.
struct FrameFile {
  InputImage input;
  DepthPartner depth;              ///< An image's. Both parts are empty for colour only.
  const Camera* camera = nullptr;  ///< Null without a rig.
};

/// What came of one frame.
struct FrameResult {
  std::size_t file = 0;  ///< Into the files.
  bool sampled = false;  ///< Whether it is one of about twelve, evenly spread.
  InputImage input;      ///< The file's; in footage the name ends in `#frame`, counted from 0.
  std::optional<double> time_s;  ///< In footage; see Shot.
  Camera camera;                 ///< The file's, with what a recording knows of it.
  /// The cause, if it failed. Footage that breaks off ends with one failed frame.
  std::optional<std::string> failure;
  cv::Size size;
  bool has_depth = false;
  bool reused = false;                    ///< Whether an unfinished run had found its fruit.
  std::vector<Fruit> fruit;               ///< Those that depth rejected too.
  std::vector<Measurement> measurements;  ///< One for each fruit.
  std::any extra;                         ///< What `look` returned.
};

struct FrameHandlers {
  /// Optional work on the pixels of each frame that did not fail, on any core and in any order. An
  /// exception ends the run.
  std::function<std::any(const FrameResult&, const Pixels&)> look;
  /// Gets every frame, in order and one at a time.
  std::function<void(FrameResult&)> collect;
  Discs discs = Discs::kForSizes;
};

struct FramesSummary {
  std::size_t reused = 0;
  std::vector<std::string>
      warnings;  ///< On the depth. They have been given; a report repeats them.
};

/// Works through all frames on all cores, holding only a few at once. It reports progress, failed
/// frames and implausible depth. A model's results are saved in `folder` until that is published,
/// so that after a kill the same call repeats no inference; the handlers see every frame again.
FramesSummary process_frames(const std::vector<FrameFile>& files, const Finder& finder,
                             const OutputFolder& folder, const FrameHandlers& handlers,
                             Progress& progress, Shard shard = {});

void warn_of_failure(const FrameResult& result, Progress& progress);

/// Refuses pixels that the camera cannot have taken, or on which its cut-off cannot be used.
void require_fit(const Pixels& pixels, const Camera& camera);

/// The files' inputs, as `make_finder` takes them.
std::vector<InputImage> inputs_of(const std::vector<FrameFile>& files);

/// The camera that took a file: the one that the paper's `_H1630_` or a folder's name says, or
/// the name of footage; else the one named `fallback`, else the rig's only one. Anything else is an
/// Error.
const Camera& camera_of(const fs::path& file, const Rig& rig, const std::string& fallback = "");

}  // namespace lyco

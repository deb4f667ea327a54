#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/core/progress.h"
#include "lyco/io/image/depth_file.h"

namespace lyco {

/// An image, a video or a RealSense recording.
struct InputFile {
  std::string path;
  std::string name;    ///< Its path below the input, made longer only where two would collide.
  DepthPartner depth;  ///< An image's. Both parts are empty for colour only.
  const Camera* camera = nullptr;  ///< Into the rig; null without one.
  std::optional<int> page;         ///< Of a TIFF file that has several.
  std::string failure;             ///< Why it cannot be read, if that is known already.
};

/// What is taken from a folder that holds both images and footage.
enum class Prefer : std::uint8_t {
  kImages,
  kFootage,  ///< Recordings, or else videos. Images whose names give their place come before both.
};

/// The files among `inputs` and those in the folders among them, each once. Says what it leaves
/// out, such as `depth_folder`; finding nothing is an Error.
std::vector<InputFile> gather_files(const std::vector<fs::path>& inputs, Progress& progress,
                                    const fs::path& depth_folder = {},
                                    Prefer prefer = Prefer::kImages);

/// The folders that the files' names are relative to.
std::vector<fs::path> image_folders(const std::vector<InputFile>& files);

/// The camera that took a file: the one that the paper's `_H1630_` or a folder's name says, or
/// the name of footage; else the one named `fallback`, else the rig's only one. Anything else is an
/// Error.
const Camera& camera_of(const fs::path& file, const Rig& rig, const std::string& fallback = "");

}  // namespace lyco

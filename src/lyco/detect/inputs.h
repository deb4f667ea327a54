#pragma once

#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/formats/files.h"

namespace lyco {

struct InputImage {
  std::string path;
  std::string name;  ///< Its path below the input, made longer only where two would collide.
};

/// The files among `inputs` and the images in the folders among them, each once. Says what it
/// leaves out; finding no image is an Error.
std::vector<InputImage> gather_images(const std::vector<fs::path>& inputs, Progress& progress);

/// The folders that the images' names are relative to.
std::vector<fs::path> image_folders(const std::vector<InputImage>& images);

}  // namespace lyco

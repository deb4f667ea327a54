#pragma once

#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/formats/files.h"

namespace lyco {

struct InputImage {
  std::string path;
  std::string name;    ///< Its path below the input, made longer only where two would collide.
  bool frame = false;  ///< It is one of a survey's, though its path does not say so.
};

/// The files among `inputs` and the images in the folders among them, each once. Says what it
/// leaves out, such as `depth_folder`; finding no image is an Error. Videos and recordings are
/// taken from a folder only if it holds no images.
std::vector<InputImage> gather_images(const std::vector<fs::path>& inputs, Progress& progress,
                                      const fs::path& depth_folder = {});

/// The folders that the images' names are relative to.
std::vector<fs::path> image_folders(const std::vector<InputImage>& images);

}  // namespace lyco

#include "lyco/sources/photo_source.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/video/footage.h"

namespace lyco {
namespace {

void add_depth(const fs::path& folder, std::vector<InputFile>& files) {
  std::vector<InputFile*> images;
  std::vector<std::string> paths;
  for (InputFile& file : files) {
    if (is_footage_name(file.path)) continue;
    images.push_back(&file);
    paths.push_back(file.path);
  }
  if (images.empty()) throw UsageError("--depth is for images; a recording holds its own depth");
  std::vector<DepthPartner> partners = pair_depth(paths, folder);
  if (std::ranges::all_of(partners, &std::string::empty, &DepthPartner::path)) {
    throw Error("{}: {}", paths.front(), partners.front().failure);
  }
  for (std::size_t i = 0; i < images.size(); ++i) images[i]->depth = std::move(partners[i]);
}

/// Each page of a file that has several is an image, named as a video's frames are.
std::vector<InputFile> with_pages(const std::vector<InputFile>& files) {
  std::vector<InputFile> images;
  for (const InputFile& file : files) {
    const std::vector<int> pages = pages_of(file.path);
    if (pages.empty()) images.push_back(file);
    for (std::size_t i = 0; i < pages.size(); ++i) {
      InputFile& image = images.emplace_back(file);
      image.page = pages[i];
      if (pages.size() > 1) image.name += fmt::format("#{}", i);
    }
  }
  return images;
}

}  // namespace

std::vector<InputFile> gather_photos(const std::vector<fs::path>& inputs,
                                     const DetectOptions& options, const Rig& rig,
                                     Progress& progress) {
  if (!options.camera.empty() && options.rig.empty()) throw UsageError("--camera needs --rig");
  if (!options.camera.empty()) within(options.rig, [&] { rig.at(options.camera); });
  std::vector<InputFile> files = with_pages(gather_files(inputs, progress, options.depth));
  for (InputFile& file : files) {
    if (!options.rig.empty()) file.camera = &camera_of(file.path, rig, options.camera);
  }
  if (!options.depth.empty()) add_depth(options.depth, files);
  if (!options.depth.empty() && options.rig.empty()) {
    progress.note("Without --rig no fruit is rejected or sized, and 16-bit depth is millimetres.");
  }
  const auto has_depth = [](const InputFile& file) {
    return !file.depth.path.empty() || is_recording_name(file.path);
  };
  if (!options.rig.empty() && std::ranges::none_of(files, has_depth)) {
    progress.note("Without --depth no fruit is rejected or sized.");
  }
  return files;
}

}  // namespace lyco

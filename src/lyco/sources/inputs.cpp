#include "lyco/sources/inputs.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "lyco/core/error.h"
#include "lyco/io/paper_name.h"
#include "lyco/io/utf8.h"
#include "lyco/io/video/footage.h"
#include "lyco/sources/folder_files.h"

namespace lyco {
namespace {

std::string absolute_path(const InputFile& image) {
  return fs::absolute(image.path).lexically_normal().generic_string();
}

/// Puts one more folder in front of each name that is not unique, until all are.
void lengthen_collisions(std::vector<InputFile>& images) {
  for (bool changed = true; std::exchange(changed, false);) {
    std::unordered_map<std::string, int> uses;
    for (const InputFile& image : images) ++uses[image.name];
    for (InputFile& image : images) {
      if (uses.at(image.name) == 1) continue;
      const std::string path = absolute_path(image);
      if (image.name.size() + 2 > path.size()) continue;
      image.name = path.substr(path.rfind('/', path.size() - image.name.size() - 2) + 1);
      changed = true;
    }
  }
}

/// Two inputs may lead to one folder.
void drop_repeated_files(std::vector<InputFile>& images) {
  std::unordered_map<std::string, fs::path> real_folders;
  std::unordered_set<std::string> seen;
  std::erase_if(images, [&](const InputFile& image) {
    const fs::path path = absolute_path(image);
    const auto [folder, is_new] = real_folders.try_emplace(path.parent_path());
    std::error_code error;
    if (is_new) folder->second = fs::canonical(folder->first, error);
    if (error) folder->second = folder->first;
    return !seen.insert(folder->second / path.filename()).second;
  });
}

}  // namespace

std::vector<InputFile> gather_files(const std::vector<fs::path>& inputs, Progress& progress,
                                    const fs::path& depth_folder, Prefer prefer) {
  std::vector<InputFile> images;
  Skipped left_out;
  for (const fs::path& input : inputs) {
    std::error_code error;
    const fs::file_type type = fs::status(input, error).type();
    if (type == fs::file_type::not_found) throw Error("{}: does not exist", input.string());
    if (type == fs::file_type::directory) {
      std::ranges::move(files_in_folder(input, depth_folder, prefer, left_out),
                        std::back_inserter(images));
    } else {
      images.push_back({input.string(), input.filename().string()});
    }
  }
  if (inputs.size() > 1) {
    drop_repeated_files(images);
    lengthen_collisions(images);
  }
  for (InputFile& image : images) image.name = escape_bad_utf8(image.name);
  left_out.report(progress);
  if (images.empty()) {
    throw Error("{}: holds no images, videos or RealSense recordings", inputs.front().string());
  }
  return images;
}

std::vector<fs::path> image_folders(const std::vector<InputFile>& files) {
  std::set<std::string> folders;
  for (const InputFile& image : files) {
    fs::path folder = fs::path(absolute_path(image)).parent_path();
    for (auto up = std::ranges::count(image.name, '/'); up > 0; --up) folder = folder.parent_path();
    folders.insert(folder / "");
  }
  return {folders.begin(), folders.end()};
}

const Camera& camera_of(const fs::path& file, const Rig& rig, const std::string& fallback) {
  return *within(file.string(), [&] {
    const std::string height = parse_paper_name(file.string()).camera;
    if (!height.empty() && (fallback.empty() || rig.find(height) != nullptr))
      return &rig.at(height);
    const Camera* namesake = rig.find(file.stem().string());
    if (namesake != nullptr && is_footage_name(file)) return namesake;
    // A folder may have a camera's name by chance, as the row in rows/2/color does.
    if (!fallback.empty()) return &rig.at(fallback);
    for (fs::path folder = file.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
      if (const Camera* camera = rig.find(folder.filename().string())) return camera;
    }
    if (rig.cameras.size() == 1) return rig.cameras.data();
    throw Error(
        "its name does not say which of the cameras {} took it; give --camera, or put it in a "
        "folder of the camera's name",
        rig.names());
  });
}

}  // namespace lyco

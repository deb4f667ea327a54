#include "lyco/sources/inputs.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/image/depth_file.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/listing.h"
#include "lyco/io/paper_name.h"
#include "lyco/io/video/footage.h"

namespace lyco {
namespace {

/// The files left out for each reason, as a count and the first of them.
class Skipped {
 public:
  void add(const std::string& kind, const fs::path& path) {
    ++kinds_.try_emplace(kind, 0, path).first->second.first;
  }
  void report(Progress& progress) const {
    for (const auto& [kind, files] : kinds_) {
      progress.note(fmt::format("Left out {} ({}{}).", counted(files.first, kind),
                                files.second.string(), files.first > 1 ? ", ..." : ""));
    }
  }

 private:
  std::map<std::string, std::pair<std::size_t, fs::path>> kinds_;
};

/// What the names of the files in `depth_folder` start with, as seen from `folder`.
std::optional<std::string> depth_prefix(const fs::path& folder, const fs::path& depth_folder) {
  if (depth_folder.empty()) return std::nullopt;
  return fs::relative(depth_folder, folder).generic_string() + "/";
}

void add_folder(const fs::path& folder, const fs::path& depth_folder,
                std::vector<InputFile>& images, Skipped& left_out) {
  const Listing listing = list_files(folder);
  for (const fs::path& overlays : listing.overlay_folders) {
    left_out.add("lyco overlay folder", overlays);
  }
  for (const fs::path& hidden : listing.hidden) left_out.add("hidden item", hidden);
  const std::optional<std::string> prefix = depth_prefix(folder, depth_folder);
  const bool has_images = std::ranges::any_of(listing.files, is_image_name);
  for (const fs::path& name : listing.files) {
    if (is_footage_name(name) && has_images) {
      left_out.add(is_video_name(name) ? "video" : "recording", folder / name);
    } else if (!is_footage_name(name) && !is_image_name(name)) {
      left_out.add("non-image file", folder / name);
    } else if (is_depth_name(name) || (prefix && name.generic_string().starts_with(*prefix))) {
      left_out.add("depth image", folder / name);
    } else {
      images.push_back({(folder / name).string(), name.generic_string()});
    }
  }
}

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

}  // namespace

std::vector<InputFile> gather_files(const std::vector<fs::path>& inputs, Progress& progress,
                                    const fs::path& depth_folder) {
  std::vector<InputFile> images;
  Skipped left_out;
  for (const fs::path& input : inputs) {
    if (!fs::exists(input)) throw Error("{}: does not exist", input.string());
    if (fs::is_directory(input)) {
      add_folder(input, depth_folder, images, left_out);
    } else {
      images.push_back({input.string(), input.filename().string()});
    }
  }
  if (inputs.size() > 1) {
    std::unordered_set<std::string> seen;
    std::erase_if(
        images, [&](const InputFile& image) { return !seen.insert(absolute_path(image)).second; });
    lengthen_collisions(images);
  }
  left_out.report(progress);
  if (images.empty()) {
    throw Error(
        "{}: holds no images; lyco reads JPEG, PNG, TIFF, WebP and BMP, videos, and RealSense .bag "
        "files",
        inputs.front().string());
  }
  return images;
}

std::vector<fs::path> image_folders(const std::vector<InputFile>& images) {
  std::set<std::string> folders;
  for (const InputFile& image : images) {
    const std::string path = absolute_path(image);
    folders.insert(path.substr(0, path.size() - image.name.size()));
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

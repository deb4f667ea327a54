#include "lyco/detect/inputs.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/formats/depth.h"
#include "lyco/formats/footage.h"
#include "lyco/formats/image.h"
#include "lyco/formats/listing.h"

namespace lyco {
namespace {

/// The files left out for each reason, as a count and the first of them.
class LeftOut {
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
                std::vector<InputImage>& images, LeftOut& left_out) {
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

std::string absolute_path(const InputImage& image) {
  return fs::absolute(image.path).lexically_normal().generic_string();
}

/// Puts one more folder in front of each name that is not unique, until all are.
void lengthen_collisions(std::vector<InputImage>& images) {
  for (bool changed = true; std::exchange(changed, false);) {
    std::unordered_map<std::string, int> uses;
    for (const InputImage& image : images) ++uses[image.name];
    for (InputImage& image : images) {
      if (uses.at(image.name) == 1) continue;
      const std::string path = absolute_path(image);
      if (image.name.size() + 2 > path.size()) continue;
      image.name = path.substr(path.rfind('/', path.size() - image.name.size() - 2) + 1);
      changed = true;
    }
  }
}

}  // namespace

std::vector<InputImage> gather_images(const std::vector<fs::path>& inputs, Progress& progress,
                                      const fs::path& depth_folder) {
  std::vector<InputImage> images;
  LeftOut left_out;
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
        images, [&](const InputImage& image) { return !seen.insert(absolute_path(image)).second; });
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

std::vector<fs::path> image_folders(const std::vector<InputImage>& images) {
  std::set<std::string> folders;
  for (const InputImage& image : images) {
    const std::string path = absolute_path(image);
    folders.insert(path.substr(0, path.size() - image.name.size()));
  }
  return {folders.begin(), folders.end()};
}

}  // namespace lyco

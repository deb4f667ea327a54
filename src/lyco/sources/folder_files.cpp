#include "lyco/sources/folder_files.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/listing.h"
#include "lyco/io/paper_name.h"
#include "lyco/io/video/footage.h"

namespace lyco {
namespace {

enum class Medium : std::uint8_t { kImage, kVideo, kRecording };
constexpr std::array kMediumNames{"image", "video", "recording"};

struct Found {
  fs::path name;
  Medium medium;
};

/// Cameras' previews, and what editors and downloads leave behind.
bool is_spare_copy(const fs::path& name) {
  static constexpr auto kEndings =
      std::to_array<std::string_view>({".thm", ".lrv", ".lrf", ".bak", ".orig", ".old", ".tmp",
                                       ".part", ".partial", ".crdownload", "_original", "~"});
  const std::string extension = extension_of(name);
  return std::ranges::any_of(kEndings, [&](auto ending) { return extension.ends_with(ending); });
}

std::optional<Medium> medium_of(const fs::path& file) {
  if (is_image_name(file)) return Medium::kImage;
  if (is_recording_name(file)) return Medium::kRecording;
  if (is_video_name(file)) return Medium::kVideo;
  return holds_image(file) ? std::optional(Medium::kImage) : std::nullopt;
}

/// A link is a repeat if it leads to a file that is listed under its own name, or into a folder to
/// which an earlier link led.
void drop_linked_repeats(const fs::path& folder, std::vector<Found>& files, Skipped& left_out) {
  const fs::path root = fs::canonical(folder);
  std::error_code error;
  std::set<fs::path> taken;
  for (const Found& file : files) taken.insert(root / file.name);
  std::erase_if(files, [&](const Found& file) {
    const fs::path path = root / file.name;
    const fs::path real = fs::canonical(path, error);
    if (error || real == path) return false;
    const fs::path place = fs::canonical(path.parent_path(), error) / path.filename();
    const bool repeats = taken.contains(real) || (place != path && !taken.insert(place).second);
    if (repeats) left_out.add("linked duplicate", folder / file.name);
    return repeats;
  });
}

/// Cameras and phones save one shot as several files.
class Twins {
 public:
  Twins(fs::path folder, const std::vector<Found>& files) : folder_(std::move(folder)) {
    for (const auto& [name, medium] : files) {
      if (medium == Medium::kImage && !is_raw_name(name))
        photos_.emplace(key(name, name.stem().string()), name);
    }
  }

  /// What `name` is, if another file is taken in its place.
  std::optional<std::string> kind_of(const fs::path& name) const {
    const std::string stem = name.stem().string();
    const std::string extension = extension_of(name);
    const auto [first, last] = photos_.equal_range(key(name, stem));
    if (is_raw_name(name) && first != last) return "raw duplicate";
    // An iPhone numbers its photos and its videos from one counter.
    if (stem.starts_with("IMG_") && extension == ".mov" && first != last) return "Live Photo clip";
    if (stem.starts_with("IMG_") && photos_.contains(key(name, "IMG_E" + stem.substr(4))))
      return "unedited duplicate";
    const auto is_jpeg_twin = [&](const auto& photo) {
      return extension_of(photo.second).starts_with(".jp") && taken_together(name, photo.second);
    };
    if (extension.starts_with(".h") && std::any_of(first, last, is_jpeg_twin))
      return "HEIC duplicate";
    return std::nullopt;
  }

 private:
  static std::string key(const fs::path& name, const std::string& stem) {
    return (name.parent_path() / lower_case(stem)).string();
  }

  bool taken_together(const fs::path& one, const fs::path& other) const {
    const std::optional<Time> a = photo_time(folder_ / one);
    const std::optional<Time> b = photo_time(folder_ / other);
    return a && b && a->date == b->date && a->day_s == b->day_s;
  }

  fs::path folder_;
  std::unordered_multimap<std::string, fs::path> photos_;
};

void drop_twins(const fs::path& folder, std::vector<Found>& files, Skipped& left_out) {
  const Twins twins(folder, files);
  std::erase_if(files, [&](const Found& file) {
    const std::optional<std::string> kind = twins.kind_of(file.name);
    if (kind) left_out.add(*kind, folder / file.name);
    return kind.has_value();
  });
}

std::set<Medium> media_to_take(const std::vector<Found>& files, Prefer prefer) {
  using enum Medium;
  const auto has = [&](Medium medium) {
    return std::ranges::count(files, medium, &Found::medium) > 0;
  };
  const auto is_placed = [](const Found& file) {
    return file.medium == kImage && parse_paper_name(file.name.string()).position_mm;
  };
  if (prefer == Prefer::kImages && has(kImage)) return {kImage};
  if (prefer == Prefer::kImages) return {kVideo, kRecording};
  if (std::ranges::any_of(files, is_placed)) return {kImage};
  if (has(kRecording)) return {kRecording};
  return {has(kVideo) ? kVideo : kImage};
}

std::vector<Found> pictures_among(const Listing& listing, const fs::path& folder,
                                  const fs::path& depth_folder, Skipped& left_out) {
  const std::string depth_prefix =
      depth_folder.empty() ? "/" : fs::relative(depth_folder, folder).generic_string() + "/";
  std::vector<Found> files;
  for (const fs::path& name : listing.files) {
    if (is_spare_copy(name)) {
      left_out.add("preview or backup file", folder / name);
    } else if (const std::optional<Medium> medium = medium_of(folder / name); !medium) {
      left_out.add("non-image file", folder / name);
    } else if (is_depth_name(name) || name.generic_string().starts_with(depth_prefix)) {
      left_out.add("depth image", folder / name);
    } else {
      files.push_back({name, *medium});
    }
  }
  return files;
}

}  // namespace

void Skipped::add(const std::string& kind, const fs::path& path) {
  ++kinds_.try_emplace(kind, 0, path).first->second.first;
}

void Skipped::report(Progress& progress) const {
  for (const auto& [kind, files] : kinds_) {
    progress.note(fmt::format("Left out {} ({}{}).", counted(files.first, kind),
                              files.second.string(), files.first > 1 ? ", ..." : ""));
  }
}

std::vector<InputFile> files_in_folder(const fs::path& folder, const fs::path& depth_folder,
                                       Prefer prefer, Skipped& left_out) {
  // A survey cannot tell which plots would lack their frames.
  const Listing listing =
      prefer == Prefer::kImages ? list_readable_files(folder) : list_files(folder);
  for (const fs::path& path : listing.overlay_folders) left_out.add("lyco overlay folder", path);
  for (const fs::path& path : listing.system_folders) left_out.add("thumbnail or bin folder", path);
  for (const fs::path& path : listing.hidden) left_out.add("hidden item", path);
  std::vector<Found> found = pictures_among(listing, folder, depth_folder, left_out);
  if (listing.has_links) drop_linked_repeats(folder, found, left_out);
  drop_twins(folder, found, left_out);

  const std::set<Medium> wanted = media_to_take(found, prefer);
  std::vector<InputFile> files;
  for (const auto& [name, medium] : found) {
    if (wanted.contains(medium)) {
      files.push_back({(folder / name).string(), name.generic_string()});
    } else {
      left_out.add(kMediumNames.at(static_cast<std::size_t>(medium)), folder / name);
    }
  }
  for (const auto& [name, cause] : listing.unreadable)
    files.push_back({.path = folder / name, .name = name.generic_string(), .failure = cause});
  return files;
}

}  // namespace lyco

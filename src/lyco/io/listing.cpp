#include "lyco/io/listing.h"

#include <algorithm>
#include <array>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"

namespace lyco {
namespace {

bool is_system_folder(const fs::path& folder) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {// Synology, QNAP and NetApp
       "@eadir", "@tmp", "@sharebin", "#recycle", "#snapshot", "@recycle", "@recently-snapshot",
       "@__thumb", "@transcode", "~snapshot",
       // Windows, macOS, Linux and Android
       "$recycle.bin", "recycler", "recycled", "system volume information", "__macosx",
       "network trash folder", "temporary items", "lost+found", "lost.dir",
       // Cameras and galleries
       "thmbnl", "thumbs", "_thumbs", "thumbnails"});
  return std::ranges::count(kNames, lower_case(folder.filename().string())) > 0 ||
         extension_of(folder) == ".lrdata";
}

class Lister {
 public:
  explicit Lister(fs::path root) : root_(std::move(root)) {}

  void add_folder(const fs::path& below) {
    const fs::path folder = root_ / below;
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    const fs::path real = error ? fs::path() : fs::canonical(folder, error);
    if (error && below.empty())
      throw Error("{}: cannot be listed: {}", root_.string(), error.message());
    if (error) listing.unreadable.emplace_back(below, "cannot be listed: " + error.message());
    if (error || std::ranges::count(open_, real) > 0) return;

    open_.push_back(real);
    for (const fs::directory_entry& entry : entries) add(entry, below / entry.path().filename());
    open_.pop_back();
  }

  Listing listing;

 private:
  void add(const fs::directory_entry& entry, const fs::path& name) {
    std::error_code ignored;
    listing.has_links |= entry.is_symlink(ignored);
    if (is_hidden(name)) {
      listing.hidden.push_back(entry.path());
    } else if (!entry.is_directory(ignored)) {
      listing.files.push_back(name);
    } else if (is_system_folder(name)) {
      listing.system_folders.push_back(entry.path());
    } else {
      const auto first = std::ssize(listing.files);
      add_folder(name);
      drop_overlays(name, first);
    }
  }

  /// The files from `first` on are those below `folder`.
  void drop_overlays(const fs::path& folder, std::ptrdiff_t first) {
    const auto is_drawn = overlay_test(root_ / folder);
    if (!is_drawn) return;
    std::vector<fs::path>& files = listing.files;
    const auto end = std::remove_if(files.begin() + first, files.end(), [&](const fs::path& file) {
      return is_drawn(file.lexically_relative(folder));
    });
    if (end != files.end()) listing.overlay_folders.push_back(root_ / folder);
    files.erase(end, files.end());
  }

  fs::path root_;
  std::vector<fs::path> open_;  ///< The folders being listed; a link back to one is not followed.
};

}  // namespace

Listing list_readable_files(const fs::path& root) {
  Lister lister(root);
  lister.add_folder("");
  std::ranges::sort(lister.listing.files, natural_less,
                    [](const fs::path& path) -> std::string_view { return path.native(); });
  std::ranges::sort(lister.listing.unreadable);
  return std::move(lister.listing);
}

Listing list_files(const fs::path& root) {
  Listing listing = list_readable_files(root);
  if (listing.unreadable.empty()) return listing;
  const auto& [folder, cause] = listing.unreadable.front();
  throw Error("{}: {}", (root / folder).string(), cause);
}

}  // namespace lyco

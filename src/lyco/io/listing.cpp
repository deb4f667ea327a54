#include "lyco/io/listing.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"

namespace lyco {
namespace {

/// `open` holds the folders being listed, so that a link back to one is not followed.
void list_into(const fs::path& root, const fs::path& below, std::vector<fs::path>& open,
               Listing& listing) {
  const fs::path folder = root / below;
  std::error_code error;
  fs::directory_iterator entries(folder, error);
  if (error) throw Error("{}: cannot be listed: {}", folder.string(), error.message());
  const fs::path real = fs::canonical(folder);
  if (std::ranges::count(open, real) > 0) return;

  open.push_back(real);
  for (const fs::directory_entry& entry : entries) {
    const fs::path name = below / entry.path().filename();
    if (is_hidden(name)) {
      listing.hidden.push_back(entry.path());
    } else if (!entry.is_directory(error)) {
      listing.files.push_back(name);
    } else if (is_overlay_folder(entry.path())) {
      listing.overlay_folders.push_back(entry.path());
    } else {
      list_into(root, name, open, listing);
    }
  }
  open.pop_back();
}

}  // namespace

Listing list_files(const fs::path& root) {
  Listing listing;
  std::vector<fs::path> open;
  list_into(root, "", open, listing);
  std::ranges::sort(listing.files, natural_less,
                    [](const fs::path& path) -> std::string_view { return path.native(); });
  return listing;
}

}  // namespace lyco

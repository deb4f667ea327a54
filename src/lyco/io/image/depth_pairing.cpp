#include <algorithm>
#include <array>
#include <unordered_map>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/image/depth_file.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/listing.h"

namespace lyco {
namespace {

constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view kSeparators = "_-. ";

/// A path without its extension and the words that only tell colour from depth.
struct BareName {
  std::string text;
  bool says_depth = false;
  bool says_colour = false;

  explicit BareName(const fs::path& path) {
    for (const fs::path& part : path.parent_path().relative_path()) add(part.string());
    if (!text.ends_with('/')) text += '/';
    add(path.stem().string());
  }

 private:
  void add(std::string_view original) {
    constexpr std::array kColour{"rgb", "color", "colour"};
    constexpr std::array kFillers{"aligned", "to", "image", "images", "img"};
    const std::string part = lower_case(original);
    std::string bare;
    for (std::size_t at = 0; at < part.size();) {
      const std::size_t end = std::max(part.find_first_not_of(kLetters, at), at + 1);
      const std::string word = part.substr(at, end - at);
      at += word.size();
      const bool depth = word == "depth";
      const bool colour = std::ranges::count(kColour, word) > 0;
      says_depth |= depth;
      says_colour |= colour;
      if (!depth && !colour && std::ranges::count(kFillers, word) == 0) {
        bare += word;
      } else {
        bare.erase(bare.find_last_not_of(kSeparators) + 1);
      }
    }
    bare.erase(0, bare.find_first_not_of(kSeparators));
    if (!bare.empty()) text += (text.ends_with('/') ? "" : "/") + bare;
  }
};

bool can_hold_depth(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".png" || extension.starts_with(".tif") || extension == ".pgm";
}

/// The files that have one bare name, of which only the likeliest to be depth are kept.
struct Candidates {
  int likelihood = 0;
  std::vector<std::string> paths;
  std::vector<std::size_t> claimants;  ///< Into the colour images.
};

using CandidatesByName = std::unordered_map<std::string, Candidates>;

CandidatesByName depth_files(const fs::path& folder) {
  if (!fs::is_directory(folder))
    throw Error("{}: is not a folder of depth images", folder.string());
  CandidatesByName by_name;
  for (const fs::path& file : list_files(folder).files) {
    if (!is_image_name(file)) continue;
    const BareName name(file);
    // A JPEG file is a candidate too, so that it is refused for what it is.
    int likelihood = can_hold_depth(file) ? 4 : 1;
    if (name.says_depth) {
      ++likelihood;
    } else if (name.says_colour) {
      --likelihood;
    }
    Candidates& candidates = by_name[name.text];
    if (likelihood > candidates.likelihood) candidates = {likelihood};
    if (likelihood == candidates.likelihood) candidates.paths.push_back((folder / file).string());
  }
  return by_name;
}

/// Those whose bare name is the longest ending of the colour image's.
Candidates* candidates_for(const fs::path& colour, CandidatesByName& by_name) {
  const std::string name = BareName(fs::absolute(colour).lexically_normal()).text;
  for (std::size_t at = 0; at != std::string::npos; at = name.find('/', at + 1)) {
    const auto found = by_name.find(name.substr(at));
    if (found != by_name.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

bool is_depth_name(const fs::path& path) {
  return can_hold_depth(path) &&
         BareName(path.parent_path().filename() / path.filename()).says_depth;
}

std::vector<DepthPartner> pair_depth(const std::vector<std::string>& colour_paths,
                                     const fs::path& folder) {
  CandidatesByName by_name = depth_files(folder);
  for (std::size_t i = 0; i < colour_paths.size(); ++i) {
    if (Candidates* found = candidates_for(colour_paths[i], by_name)) found->claimants.push_back(i);
  }
  std::vector<DepthPartner> partners(
      colour_paths.size(), {.failure = "has no depth image of its name in " + folder.string()});
  for (const auto& [name, candidates] : by_name) {
    const auto& [likelihood, paths, claimants] = candidates;
    for (const std::size_t i : claimants) {
      std::error_code missing;
      if (paths.size() > 1) {
        partners[i].failure =
            fmt::format("has two depth images, {} and {}; remove one", paths[0], paths[1]);
      } else if (claimants.size() > 1) {
        partners[i].failure = fmt::format(
            "would share the depth image {} with {}; give depth the same subfolders as colour",
            paths[0], colour_paths[claimants[claimants[0] == i ? 1 : 0]]);
      } else if (!fs::equivalent(paths[0], colour_paths[i], missing)) {
        partners[i] = {.path = paths[0]};
      }
    }
  }
  return partners;
}

}  // namespace lyco

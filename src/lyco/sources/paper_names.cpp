#include <algorithm>
#include <map>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/listing.h"
#include "lyco/io/paper_name.h"
#include "lyco/sources/survey_source.h"

namespace lyco {
namespace {

struct NamedImage {
  InputFile input;
  PaperName name;
};

/// Row by row, in the order taken.
std::vector<NamedImage> read_names(const std::vector<InputFile>& images) {
  std::vector<NamedImage> named;
  for (const InputFile& image : images) {
    const PaperName name = parse_paper_name(image.path);
    if (name.row.empty() || !name.position_mm || name.camera.empty()) {
      throw Error(
          "{}: its name lacks a row, a position or a height such as _R02_P016870_H1630, which "
          "others have; rename it, or move it out of the run",
          image.path);
    }
    named.push_back({image, name});
  }
  std::ranges::stable_sort(named, {}, [](const NamedImage& image) {
    return std::tie(image.name.row, image.name.time, image.name.position_mm);
  });
  return named;
}

/// The paper does not say about which axis its angle is, so only a rig can turn a camera.
Rig rig_of_names(const std::vector<NamedImage>& images, const Rig* given) {
  Rig rig;
  std::map<std::string, double> angles;
  for (const auto& [input, name] : images) {
    const double angle = name.angle_deg.value_or(0);
    const auto [known, is_new] = angles.try_emplace(name.camera, angle);
    if (known->second != angle) {
      throw Error(
          "{}: the camera at this height has another angle in other names; list the images "
          "in a frames.csv, with a camera for each angle",
          input.path);
    }
    if (given == nullptr && angle != 0) {
      throw Error("{}: its camera is turned; say how in a rig.toml", input.path);
    }
    if (is_new) {
      rig.cameras.push_back(
          {.name = name.camera, .position_mm = {0, 0, parse_number(name.camera).value_or(0)}});
    }
  }
  return given == nullptr ? rig : *given;
}

}  // namespace

SurveySource read_paper_names(const fs::path& folder, const std::vector<InputFile>& images,
                              const Rig* rig, Progress& progress) {
  const std::vector<NamedImage> named = read_names(images);
  SurveySource source{SourceKind::kPaperNames,
                      std::make_shared<const Rig>(rig_of_names(named, rig))};
  std::vector<SurveySource::Stamp> stamps;
  std::vector<std::string> paths;
  for (const auto& [input, name] : named) {
    within(input.path, [&] {
      source.files.push_back({input.path, input.name, {}, &source.rig->at(name.camera)});
      stamps.push_back({{.row = name.row, .position_mm = name.position_mm.value_or(0)},
                        name.time.empty() ? std::nullopt : std::optional(parse_time(name.time))});
    });
    paths.push_back(input.path);
  }
  source.stamp_files(std::move(stamps));

  if (!fs::is_directory(folder) || std::ranges::none_of(list_files(folder).files, is_depth_name)) {
    return source;
  }
  if (rig == nullptr) {
    progress.note("There is no rig, so depth is not used: parallax tells the row behind.");
    return source;
  }
  for (std::size_t i = 0; const DepthPartner& partner : pair_depth(paths, folder)) {
    source.files[i++].depth = partner;
  }
  return source;
}

}  // namespace lyco

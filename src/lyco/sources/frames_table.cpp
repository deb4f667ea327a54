#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/io/labels/shapes.h"
#include "lyco/io/video/footage.h"
#include "lyco/sources/place_columns.h"
#include "lyco/sources/survey_source.h"

namespace lyco {
namespace {

/// One camera without depth needs no rig: nothing that it says changes a count.
std::shared_ptr<const Rig> rig_of_one(const Sheet& sheet, const fs::path& folder) {
  const std::vector<std::string> names = sheet.texts("camera");
  if (std::ranges::count(names, names.front()) < std::ssize(names) ||
      !std::ranges::all_of(sheet.texts("depth"), &std::string::empty)) {
    throw Error("{}: is missing, and depth or several cameras need it; write it, or give --rig",
                (folder / "rig.toml").string());
  }
  return std::make_shared<const Rig>(Rig{{{.name = names.front()}}});
}

}  // namespace

SurveySource read_frames_table(const fs::path& path, std::shared_ptr<const Rig> rig) {
  constexpr const char* kColour = "color|colour";
  const fs::path folder = path.parent_path();
  const Sheet sheet(path, {kColour, "row", "position_mm"});
  SurveySource source{SourceKind::kFramesTable, rig ? std::move(rig) : rig_of_one(sheet, folder)};

  const std::vector<std::string> colours = sheet.names(kColour);
  const std::vector<std::string> depths = sheet.texts("depth");
  const std::vector<const Camera*> cameras = read_cameras(sheet, *source.rig);
  const std::vector<Place> places = read_places(sheet);
  const std::vector<std::optional<Time>> times = sheet.optional_times("time");
  std::vector<SurveySource::Stamp> stamps;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (places[i].row.empty()) throw Error("{}: is empty", sheet.place(i, "row"));
    if (cameras[i] == nullptr && source.rig->cameras.size() > 1) {
      throw Error("{}: names no camera; the rig has {}", sheet.place(i), source.rig->names());
    }
    const std::string name = portable_name(colours[i]);
    if (is_footage_name(name)) {
      throw Error("{}: must name an image; give a video or a recording as the run itself",
                  sheet.place(i, kColour));
    }
    source.files.push_back({(folder / name).string(),
                            name,
                            {depths[i].empty() ? "" : (folder / portable_name(depths[i])).string()},
                            cameras[i] == nullptr ? source.rig->cameras.data() : cameras[i]});
    stamps.push_back({places[i], times[i]});
  }
  source.stamp_files(std::move(stamps));
  return source;
}

}  // namespace lyco

#include "lyco/pipeline/options.h"

#include "lyco/core/date.h"
#include "lyco/core/error.h"

namespace lyco {
namespace {

Field shard_field(std::string& shard) {
  return {"shard", &shard, "Do only the Ith of N parts, counted from 1; `lyco merge` joins them",
          "I/N"};
}

Field overwrite_field(bool& overwrite) {
  return {"overwrite", &overwrite, "Replace finished results in --out, even those of other files"};
}

}  // namespace

std::vector<Field> fields_of(DetectOptions& options) {
  return {
      {"depth", &options.depth, "Depth images, aligned to the colour images and named like them",
       "DIR"},
      {"rig", &options.rig, "A rig.toml, which describes the cameras. Sizes need it", "FILE"},
      {"camera", &options.camera,
       "Which of the rig's cameras took the images, if their names do not say", "NAME"},
      {.name = "overlays",
       .member = &options.overlays,
       .help = "Which images to draw the outlines on",
       .choices = kShareNames},
      shard_field(options.shard),
      overwrite_field(options.overwrite),
  };
}

std::vector<Field> fields_of(SurveyOptions& options) {
  return {
      {"plots", &options.plots,
       "The layout, a table of where the plots are; default: each row is a plot", "FILE"},
      {"rig", &options.rig, "A rig.toml, which describes the cameras; default: the one in RUN",
       "FILE"},
      {"positions", &options.positions,
       "The trolley's log of positions, for recordings; default: positions.csv in RUN", "FILE"},
      {"camera", &options.camera, "Which of the rig's cameras took a video or a recording", "NAME"},
      {.name = "distance_mm",
       .member = &options.distance_mm,
       .help = "From the cameras to the near fruit, for a run without depth; default: measured in "
               "the images",
       .placeholder = "MM",
       .limits = {50, 10'000},
       .flag = "--distance"},
      {"min_coverage",
       &options.min_coverage,
       "A plot gets no count unless this share of it was in view",
       "X",
       {0, 1}},
      {"weight_factor",
       &options.weight_factor,
       "Multiply every weight by this; `lyco harvest` finds it",
       "X",
       {0.1, 10}},
      {"date", &options.date, "The survey's date; default: from the frames' times", "YYYY-MM-DD"},
      {.name = "pictures",
       .member = &options.pictures,
       .help = "Which pictures to copy into the report's folder",
       .choices = kShareNames},
      {.name = "overlays",
       .member = &options.overlays,
       .help = "Write videos with each fruit's number on it, to check the count by eye; without a "
               "value, all",
       .choices = kShareNames,
       .bare = "all"},
      {"marker_mm",
       &options.marker_mm,
       "The width of a printed marker's black square",
       "MM",
       {10, 1000}},
      {"tracks", &options.tracks,
       "Also write tracks.csv, which says why each thing was or was not counted"},
      shard_field(options.shard),
      overwrite_field(options.overwrite),
  };
}

void check_survey_options(const SurveyOptions& options) {
  check_fields(options);
  try {
    if (!options.date.empty()) parse_time(options.date);
  } catch (const Error& error) {
    throw UsageError("--date: {}", error.what());
  }
}

}  // namespace lyco

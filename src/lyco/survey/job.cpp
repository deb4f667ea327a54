#include "lyco/survey/job.h"

namespace lyco {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceOptions, run, rig, positions, camera)

Json job_of(const SurveyOptions& options) {
  SourceOptions source = options.source;
  fs::path layout = options.layout;
  for (fs::path* path : {&source.run, &source.rig, &source.positions, &layout}) {
    if (!path->empty()) *path = fs::absolute(*path).lexically_normal();
  }
  const auto& [min_coverage, weight_factor, date, pictures] = options.plots;
  return {{"source", source},
          {"layout", layout},
          {"distance_mm", options.distance_mm},
          {"min_coverage", min_coverage},
          {"weight_factor", weight_factor},
          {"date", date ? format_date(*date) : ""},
          {"pictures", pictures}};
}

SurveyOptions options_of(const Json& job, const fs::path& out) {
  SurveyOptions options{.source = job.at("source"), .out = out};
  job.at("layout").get_to(options.layout);
  job.at("distance_mm").get_to(options.distance_mm);
  job.at("min_coverage").get_to(options.plots.min_coverage);
  job.at("weight_factor").get_to(options.plots.weight_factor);
  job.at("pictures").get_to(options.plots.pictures);
  if (const std::string date = job.at("date"); !date.empty())
    options.plots.date = parse_time(date).date;
  return options;
}

}  // namespace lyco

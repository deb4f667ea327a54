#include "lyco/run/survey_files.h"

#include <algorithm>

#include "lyco/io/image/image_file.h"
#include "lyco/io/table/csv.h"
#include "lyco/io/table/workbook.h"
#include "lyco/report/survey_page.h"
#include "lyco/report/survey_tables.h"
#include "lyco/report/track_table.h"
#include "lyco/run/detection_files.h"
#include "lyco/run/numbered_videos.h"
#include "lyco/run/process_frames.h"
#include "lyco/run/survey_record.h"
#include "lyco/sources/reread.h"

namespace lyco {
namespace {

constexpr const char* kPlotsWorkbookName = "plots.xlsx";
/// With more, the workbook would be slow to open, so fruit.csv alone holds them.
constexpr std::size_t kMostFruitInWorkbook = 100'000;
constexpr double kCopyLongSide = 640;

void write_tables(const SurveyResult& result, const SurveyOptions& options,
                  const OutputFolder& folder) {
  const CountedRows& counted = result.counted;
  std::vector<Table> sheets{plot_table(counted, result.sums, options)};
  if (std::ranges::any_of(counted.frames, [](auto& frame) { return !frame.side.empty(); }))
    sheets.push_back(face_table(counted, result.sums));
  sheets.push_back(fruit_table(counted, result.sums));
  write_sheets(std::move(sheets), folder.staged(""));
  write_csv(folder.staged("sightings.csv"), sighting_table(result));
  if (options.tracks) write_csv(folder.staged("tracks.csv"), track_table(result));
  write_file(folder.staged(kSurveyRecordName), to_text(survey_record(result)) + "\n");
}

void copy_pictures(const CountedRows& counted, Share share, const OutputFolder& folder,
                   Pictures& pictures) {
  const std::map<int, int> by_frame = pictures_to_copy(pictures, share, counted.frames.size());
  std::vector<int> frames;
  frames.reserve(by_frame.size());
  for (const auto& [frame, picture] : by_frame) frames.push_back(frame);
  reread(counted.frames, frames, [&](int frame, const cv::Mat& image) {
    const double scale = std::min(kCopyLongSide / std::max(image.cols, image.rows), 1.0);
    cv::Mat small;
    resize_image(image, small, scale_size(image.size(), scale));
    write_plainly(folder.staged(copy_name(frame)), encode_image(small, ".jpg"));
    pictures.all[by_frame.at(frame)].copied = true;
  });
}

}  // namespace

std::vector<std::string> survey_file_names() {
  return {"fruit.csv",  kPlotsName,    "faces.csv",      kPlotsWorkbookName,
          kReportName,  kPicturesName, kImagesTableName, "sightings.csv",
          "tracks.csv", kOverlaysName, kShardName,       kSurveyRecordName};
}

void write_sheets(std::vector<Table> sheets, const fs::path& folder) {
  for (const Table& table : sheets) write_csv(folder / (table.name + ".csv"), table);
  if (sheets.back().size > kMostFruitInWorkbook) sheets.pop_back();
  write_workbook(folder / kPlotsWorkbookName, sheets);
}

void write_survey_files(const SurveyResult& result, const SurveyOptions& options,
                        const std::string& source, const OutputFolder& folder) {
  write_tables(result, options, folder);
  write_numbered_videos(result, chosen<Share>(options.overlays, kShareNames), folder);
  Pictures pictures = choose_pictures(result.counted, result.sums);
  copy_pictures(result.counted, chosen<Share>(options.pictures, kShareNames), folder, pictures);
  write_file(folder.staged(kReportName),
             render_survey_page(result, pictures, options, source, folder.path()));
}

}  // namespace lyco

#pragma once

#include <vector>

#include "lyco/io/labels/coco_writer.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/csv.h"
#include "lyco/pipeline/frame_analyzer.h"

namespace lyco {

inline constexpr const char* kImagesTableName = "images.csv";
inline constexpr const char* kDetectionsTableName = "detections.csv";

/// Writes detections.csv and detections.json as the results come.
class DetectionFiles {
 public:
  DetectionFiles(const OutputFolder& folder, const DetectorInfo& info,
                 const std::vector<fs::path>& image_folders);

  void add(const FrameResult& result);
  void commit();

 private:
  Table numbered_table(const FrameResult& result, const std::vector<std::int64_t>& ids) const;

  std::vector<FruitClass> classes_;
  CsvWriter table_;
  CocoWriter coco_;
};

}  // namespace lyco

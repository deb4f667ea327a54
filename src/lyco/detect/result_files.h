#pragma once

#include "lyco/detect/summary.h"
#include "lyco/formats/output_folder.h"
#include "lyco/labels/coco_writer.h"

namespace lyco {

inline constexpr const char* kImagesTableName = "images.csv";
inline constexpr const char* kDetectionsTableName = "detections.csv";

/// Writes images.csv as the results come.
class ImagesTable {
 public:
  explicit ImagesTable(const OutputFolder& folder);

  void add(const FrameResult& result);
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
};

/// Writes images.csv, detections.csv and detections.json as the results come.
class ResultFiles {
 public:
  ResultFiles(const OutputFolder& folder, const std::vector<FruitClass>& classes,
              const std::vector<fs::path>& image_folders, std::optional<double> min_score);

  void add(const FrameResult& result);
  void commit();

 private:
  std::vector<std::string> classes_;
  ImagesTable images_;
  OutputFile detections_;
  CocoWriter coco_;
};

}  // namespace lyco

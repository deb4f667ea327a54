#pragma once

#include "lyco/review/run_folder.h"

namespace lyco::review {

/// Writes the checked pictures as the labels that `lyco train --train DIR` reads. Frames of footage
/// are saved beside them.
class CheckedLabels {
 public:
  void write(const RunFolder& run, const Corrections& corrections, PictureStore& store);

 private:
  struct Image {
    std::string name;
    cv::Size size;
  };

  /// Nothing if its pixels cannot be had.
  const Image* image_of(int picture, const Results& results, PictureStore& store);

  std::map<int, Image> images_;
};

}  // namespace lyco::review

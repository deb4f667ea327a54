#pragma once

#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lyco/core/date.h"

namespace lyco {

/// What a TIFF file says of itself. OpenCV decodes the pixels.
struct TiffContents {
  struct Page {
    int directory = 0;  ///< Its place in the file, where thumbnails and masks count too.
    double width = 0;
    double height = 0;
  };

  std::vector<Page> pages;  ///< Empty if the file is damaged.
  bool is_raw = false;      ///< Most cameras' raw files are TIFF files that show only a preview.
  std::string profile;
  std::optional<Time> time;
};

bool is_tiff(std::string_view bytes);
TiffContents inspect_tiff(std::istream& file);

}  // namespace lyco

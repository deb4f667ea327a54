#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lyco {

/// What a file's name says in the paper's way, as in
/// `RealSense_T20190528_230504_R02_P016870_H1630_A+000_RGB.tiff`. Any field may be absent.
struct PaperName {
  std::string time;  ///< ISO 8601: 2019-05-28T23:05:04.
  std::string row;   ///< Its digits as written: 02.
  std::optional<double> position_mm;
  std::string camera;  ///< Its height as written: 1630.
  std::optional<double> angle_deg;
};

/// Reads the last part of `path` alone.
PaperName parse_paper_name(std::string_view path);

}  // namespace lyco

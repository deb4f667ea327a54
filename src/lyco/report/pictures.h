#pragma once

#include <map>
#include <vector>

#include "lyco/pipeline/options.h"
#include "lyco/trial/sums.h"

namespace lyco {

inline constexpr const char* kPicturesName = "pictures";

/// The frames that the report shows.
struct Pictures {
  struct Mark {
    int fruit;
    cv::Rect box;
  };
  struct Picture {
    int frame;
    std::vector<Mark> marks;  ///< Every counted fruit in it, of any plot.
    bool copied = false;      ///< To `copy_name(frame)`.
  };

  std::vector<Picture> all;
  /// For each plot, a few of them that show every one of its fruit, in order along the row.
  std::vector<std::vector<int>> of_plot;
};

Pictures choose_pictures(const CountedRows& counted, const PlotSums& sums);

/// Those of which the report keeps a small copy, by their frame. A sample has the fullest pictures
/// of each plot, at least one of each.
std::map<int, int> pictures_to_copy(const Pictures& pictures, Share share, std::size_t frames);

/// Below the output folder.
std::string copy_name(int frame);

}  // namespace lyco

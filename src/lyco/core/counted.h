#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/date.h"
#include "lyco/core/detection.h"

// What a survey found, before it is summed per plot.

namespace lyco {

/// What a survey remembers of a frame, with the stretch of row that it shows.
struct SurveyedFrame {
  std::string name;  ///< These three are the Frame's.
  std::string path;
  std::optional<int> number;
  cv::Size size;
  std::string row;
  std::string side;  ///< The face of the row; empty where the run names none.
  std::string camera;
  /// Where along the row a fruit would have been counted. A frame that failed has an empty stretch,
  /// which still says that its camera faces this side of the row.
  double start_mm = 0;
  double end_mm = 0;
  std::optional<Time> time;
  /// The heights between which it shows the near row; equal where they are not known.
  double bottom_mm = 0;
  double top_mm = 0;
  /// Why it adds no coverage, such as "dark" or "the camera's motion was lost". It has no stretch
  /// then, and lies at `start_mm` as far as is known.
  std::string problem;
};

/// Something that makes the count of a stretch doubtful, or with `fatal` unknown.
struct Doubt {
  std::string row;
  double start_mm = 0;
  double end_mm = 0;
  std::string problem;  ///< Where and why, in a few words.
  bool fatal = false;
};

/// A printed marker, where a video showed it.
struct PlacedMarker {
  int id = 0;
  std::string row;
  std::string side;
  double x_mm = 0;
};

/// Where a fruit shows in one picture.
struct FruitView {
  int frame = 0;  ///< Into `CountedRows::frames`.
  cv::Rect box;   ///< In pixels.
};

/// One physical fruit.
struct CountedFruit {
  std::string row;
  std::string side;
  double x_mm = 0;  ///< Its centre: along the row, across it, and up.
  std::optional<double> y_mm;
  std::optional<double> z_mm;
  std::optional<double> diameter_mm;
  int class_index = 0;  ///< Into `CountedRows::classes`.
  std::optional<bool> ripe;
  std::optional<float> red_fraction;
  std::string quality;                      ///< "ok", or one word for what is doubtful.
  std::vector<FruitView> views;             ///< All of them, the best first.
  std::optional<double> diameter_error_mm;  ///< A standard error.
  std::optional<float> hue_deg;
  double confidence = 1;  ///< From a third to 1: how likely it is a fruit of this row.
};

struct CountedRows {
  std::vector<FruitClass> classes;
  std::vector<SurveyedFrame> frames;
  std::vector<CountedFruit> fruit;  ///< Numbered from 1 in this order.
  /// False where lengths have an unknown unit, as in a video alone. Positions are then drawn but
  /// written as NA, and each row must be one plot.
  bool to_scale = true;
  std::vector<Doubt> doubts;
  std::vector<PlacedMarker> markers;
};

}  // namespace lyco

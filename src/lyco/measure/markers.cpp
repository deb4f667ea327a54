#include "lyco/measure/markers.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "lyco/core/module.h"
#include "lyco/measure/modules/aruco.h"

namespace lyco {
namespace {

/// Tags are looked for in a copy with this long side.
constexpr double kSearchSide = 640;

cv::Mat search_image(const cv::Mat& rgb) {
  const double scale = std::min(kSearchSide / std::max(rgb.cols, rgb.rows), 1.0);
  cv::Mat small;
  cv::resize(rgb, small,
             {std::max(cvRound(rgb.cols * scale), 1), std::max(cvRound(rgb.rows * scale), 1)}, 0, 0,
             cv::INTER_LINEAR);
  cv::cvtColor(small, small, cv::COLOR_RGB2GRAY);
  // The detector's threshold is a step in brightness, so a dim picture is brightened.
  cv::normalize(small, small, 255, 0, cv::NORM_INF);
  return small;
}

/// A stalk or a string that crosses a tag's border breaks its outline. This takes out such lines,
/// bright and dark, and with them the cells of small tags.
cv::Mat without_thin_lines(const cv::Mat& grey) {
  const cv::Mat widest = cv::Mat::ones(5, 5, CV_8U);
  cv::Mat plain;
  cv::morphologyEx(grey, plain, cv::MORPH_OPEN, widest);
  cv::morphologyEx(plain, plain, cv::MORPH_CLOSE, widest);
  return plain;
}

/// Where the black square ends on the way from `middle - reach` to `middle + reach`, as a share of
/// `reach`. It is the mean place of the rise in brightness, which blur does not move.
std::optional<float> rise_along(const cv::Mat& rgb, cv::Point2f middle, cv::Point2f reach) {
  constexpr int kSteps = 16;
  std::array<float, kSteps + 1> profile{};
  cv::Mat_<cv::Vec3f> pixel(1, 1);
  for (int step = 0; float& brightness : profile) {
    const float share = 2.0F * static_cast<float>(step++) / kSteps - 1;
    cv::getRectSubPix(rgb, {1, 1}, middle + reach * share - cv::Point2f(0.5, 0.5), pixel, CV_32F);
    brightness = pixel(0).dot({0.3F, 0.6F, 0.1F});
  }
  const float dark = (profile[0] + profile[1]) / 2;
  const float light = (profile[kSteps] + profile[kSteps - 1]) / 2;
  if (light - dark < 2) return std::nullopt;
  const float mean = std::accumulate(profile.begin(), profile.end(), 0.0F) / (kSteps + 1);
  return (1 - 2 * (mean - dark) / (light - dark)) * (kSteps + 1) / kSteps;
}

/// The side that begins at corner `side`, as a line in homogeneous coordinates.
cv::Vec3d fit_side(const cv::Mat& rgb, const std::array<cv::Point2f, 4>& corners,
                   std::size_t side) {
  constexpr int kProbes = 12;
  const auto corner = [&](std::size_t on) { return corners.at((side + on) % 4); };
  // Short of a cell, as the border is one cell wide.
  const cv::Point2f reach = (corner(0) - corner(3) + corner(1) - corner(2)) * (0.3 / kMarkerCells);
  std::vector<cv::Point2f> edge;
  for (int probe = 0; probe < kProbes; ++probe) {
    const cv::Point2f at = corner(0) + (corner(1) - corner(0)) * ((probe + 1.5) / (kProbes + 2));
    if (const auto share = rise_along(rgb, at, reach)) edge.push_back(at + reach * *share);
  }
  if (edge.size() < kProbes / 2) edge = {corner(0), corner(1)};
  cv::Vec4f line;
  cv::fitLine(edge, line, cv::DIST_HUBER, 0.5, 0.01, 0.01);
  return cv::Vec3d(line[0], line[1], 0).cross({line[2], line[3], 1});
}

/// Corners are where the sides meet. Blur rounds the corners themselves, so that a search for them
/// finds a smaller square, and the square gives a video its scale.
void refine_corners(const cv::Mat& rgb, std::array<cv::Point2f, 4>& corners) {
  const std::array sides{fit_side(rgb, corners, 0), fit_side(rgb, corners, 1),
                         fit_side(rgb, corners, 2), fit_side(rgb, corners, 3)};
  for (std::size_t i = 0; i < 4; ++i) {
    const cv::Vec3d meeting = sides.at(i).cross(sides.at((i + 3) % 4));
    corners.at(i) = cv::Point2d(meeting[0], meeting[1]) / meeting[2];
  }
}

}  // namespace

std::vector<MarkerSighting> find_markers(const cv::Mat& rgb) {
  static auto& read_tags = module_entry<decltype(lyco_read_tags)>("aruco", "lyco_read_tags");
  const cv::Mat small = search_image(rgb);
  std::vector<MarkerSighting> markers;
  read_tags(small, markers);
  std::vector<MarkerSighting> crossed;
  read_tags(without_thin_lines(small), crossed);
  for (const MarkerSighting& tag : crossed) {
    const auto is_there = [&](const MarkerSighting& known) {
      return cv::pointPolygonTest(known.corners, (tag.corners[0] + tag.corners[2]) / 2, false) > 0;
    };
    if (std::ranges::none_of(markers, is_there)) markers.push_back(tag);
  }
  for (MarkerSighting& marker : markers) {
    for (cv::Point2f& corner : marker.corners) {
      corner = cv::Point2d((corner.x + 0.5) * rgb.cols / small.cols,
                           (corner.y + 0.5) * rgb.rows / small.rows);
    }
    for (int round = 0; round < 3; ++round) refine_corners(rgb, marker.corners);
  }
  std::ranges::stable_sort(markers, {}, &MarkerSighting::id);
  return markers;
}

cv::Mat_<uchar> marker_cells(int id) {
  cv::Mat cells;
  module_entry<decltype(lyco_draw_tag)>("aruco", "lyco_draw_tag")(id, cells);
  return cells;
}

}  // namespace lyco

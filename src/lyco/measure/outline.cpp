#include "lyco/measure/outline.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace lyco {
namespace {

constexpr int kPoints = 72;
/// Around a circle, the mean step from one edge pixel to the next.
constexpr double kStepPx = 1.11;

using Contour = std::vector<cv::Point>;

/// The edge pixels of each piece, anticlockwise. They are traced on the transposed mask, whose rows
/// are quick to fill from its runs.
std::vector<Contour> contours_of(const Mask& mask) {
  const cv::Rect box = mask.bounds();
  std::vector<Contour> contours;
  cv::findContours(mask.transposed_patch(), contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE,
                   {box.y, box.x});
  for (Contour& contour : contours) {
    for (cv::Point& pixel : contour) std::swap(pixel.x, pixel.y);
    std::ranges::reverse(contour);
  }
  return contours;
}

}  // namespace

Outline sample_outline(const Mask& mask) {
  if (mask.empty()) return {};
  const std::vector<Contour> contours = contours_of(mask);
  std::size_t steps = 0;
  for (const auto& contour : contours) steps += contour.size();
  const int stride = std::max(static_cast<int>(steps) / kPoints, 1);
  const int reach = std::max(stride, 3);  // Over fewer pixels, the normal follows the staircase.

  Outline outline{.spacing_px = stride * kStepPx};
  for (const auto& contour : contours) {
    const int count = static_cast<int>(contour.size());
    if (count <= 2 * reach) continue;
    const auto pixel = [&](int i) { return cv::Point2d(contour[(i + count) % count]); };
    for (int i = 0; i < count; i += stride) {
      const cv::Point2d along = pixel(i + reach) - pixel(i - reach);
      if (along == cv::Point2d()) continue;
      const cv::Point2d normal = cv::Point2d(-along.y, along.x) / cv::norm(along);
      const cv::Point2d centre =
          (pixel(i - 1) + 2 * pixel(i) + pixel(i + 1)) / 4 + cv::Point2d(0.5, 0.5);
      // On average, the centres of edge pixels lie this far inside the edge.
      const double inset = std::max(std::abs(normal.x), std::abs(normal.y)) / 2;
      outline.points.push_back({centre + inset * normal, normal});
    }
  }
  return outline;
}

}  // namespace lyco

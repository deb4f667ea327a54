#include "lyco/report/overlay.h"

#include <opencv2/imgproc.hpp>

#include "lyco/core/trace.h"
#include "lyco/io/encoding.h"
#include "lyco/io/image/image_file.h"

namespace lyco {
namespace {

constexpr int kEmbeddedLongSide = 800;
/// OpenCV draws at fractions of a pixel given as fixed-point numbers.
constexpr int kFractionBits = 4;

}  // namespace

Overlay::Overlay(const cv::Mat& image, int long_side)
    : scale_(std::min(1.0, 1.0 * long_side / std::max(image.cols, image.rows))) {
  resize_image(image, picture_, scale_size(image.size(), scale_));
}

void Overlay::draw(const Instance& instance, const cv::Vec3b& rgb, const std::string& label) {
  const double unit = std::max(1.0, std::max(picture_.cols, picture_.rows) / 800.0);
  std::vector<std::vector<cv::Point>> outlines;
  for (const Polygon& polygon : instance.mask
                                    ? sketch_polygons(*instance.mask)
                                    : std::vector<Polygon>{rectangle_polygon(instance.box)}) {
    auto& outline = outlines.emplace_back();
    for (const cv::Point2d& point : polygon) {
      outline.emplace_back((point * scale_ - cv::Point2d(0.5, 0.5)) * (1 << kFractionBits));
    }
  }
  // A dark rim keeps the line clear of a fruit or a leaf of its own colour.
  for (const auto& [ink, width] : {std::pair(cv::Vec3b(), 3.6), {rgb, 1.7}}) {
    cv::polylines(picture_, outlines, /*isClosed=*/true, ink, cvRound(width * unit), cv::LINE_AA,
                  kFractionBits);
  }

  const double font_scale = 0.42 * unit;
  const int stroke = cvRound(unit);
  const cv::Size text =
      cv::getTextSize(label, cv::FONT_HERSHEY_SIMPLEX, font_scale, stroke, nullptr);
  if (label.empty() || text.width > instance.box.width * scale_) return;
  const cv::Point origin =
      cv::Point(instance.box.centre() * scale_) + cv::Point(-text.width, text.height) / 2;
  cv::putText(picture_, label, origin, cv::FONT_HERSHEY_SIMPLEX, font_scale, cv::Scalar(),
              stroke + 2, cv::LINE_AA);
  cv::putText(picture_, label, origin, cv::FONT_HERSHEY_SIMPLEX, font_scale, colour::kFruit, stroke,
              cv::LINE_AA);
}

std::string embed_picture(const cv::Mat& picture) {
  return "data:image/jpeg;base64," +
         to_base64(encode_image(Overlay(picture, kEmbeddedLongSide).picture(), ".jpg"));
}

}  // namespace lyco

#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "lyco/io/labels/labels.h"

// Finds and reads the images that labels were drawn on.

namespace lyco {

/// The image's file: its name below an image folder, or else the longest ending of that name,
/// since exports often keep folders of the machine that made them.
std::optional<fs::path> find_image(const Labels& labels, const LabelledImage& image);
/// The ending of its name by which `find_image` finds it.
std::optional<std::string> found_name(const Labels& labels, const LabelledImage& image);

/// Whether the image is embedded in its labels, or its file can be found.
inline bool has_pixels(const Labels& labels, const LabelledImage& image) {
  return !image.embedded_in.empty() || find_image(labels, image);
}

/// The encoded bytes, and the pixels. For both, a size other than the labels state is an Error, and
/// errors name the labels and the image.
std::string image_bytes(const Labels& labels, const LabelledImage& image);
cv::Mat load_image(const Labels& labels, const LabelledImage& image);

void require_size(cv::Size actual, const LabelledImage& image);

/// The size that a label file states, or the image's own where it states zero.
cv::Size stated_or_actual_size(double width, double height, const Labels& labels,
                               const LabelledImage& image);

}  // namespace lyco

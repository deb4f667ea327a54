#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "lyco/core/mask.h"

// COCO's run-length code: the lengths of alternate runs of background and mask, down the columns.

namespace lyco {

Mask mask_from_counts(std::span<const std::int64_t> counts, cv::Size image_size);

/// The compressed form of the counts, as text.
Mask decode_rle(std::string_view text, cv::Size image_size);
std::string encode_rle(const Mask& mask);

}  // namespace lyco

#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/counted.h"

namespace lyco {

/// Reads the `wanted` ones of `frames` again; they ascend. Hands each one's index and image to
/// `take`, from any thread. One that cannot be read is left out.
void reread(const std::vector<SurveyedFrame>& frames, const std::vector<int>& wanted,
            const std::function<void(int, const cv::Mat&)>& take);

/// The same on this thread alone, and so in order.
void reread_in_order(const std::vector<SurveyedFrame>& frames, const std::vector<int>& wanted,
                     const std::function<void(int, const cv::Mat&)>& take);

}  // namespace lyco

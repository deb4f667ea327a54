#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/core/detection.h"

namespace lyco {

/// Whether a frame's metric depth fits the fruit in its picture.
enum class DepthFit : std::uint8_t {
  kUnknown,  ///< Too few fruit or edges show. The depth is used.
  kGood,
  kMisaligned,  ///< Its edges do not follow the fruit's outlines.
  kTooFar,      ///< By it, most fruit are larger than a tomato can be.
  kTooNear,
};

inline bool is_unfit(DepthFit fit) { return fit > DepthFit::kGood; }

/// `fruit` have been measured in `depth`.
DepthFit judge_depth(const std::vector<const Detection*>& fruit, const cv::Mat& depth,
                     const Camera& camera);

/// For depth that is unfit: the cause in a few words, and what to do about it.
struct DepthFault {
  std::string cause;
  std::string cure;

  std::string message() const { return cause + ". " + cure; }
};
DepthFault fault_of(DepthFit unfit);

}  // namespace lyco

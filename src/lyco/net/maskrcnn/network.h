#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "lyco/net/model.h"

// Mask R-CNN with a feature pyramid (He et al. 2017), as torchvision builds and names it. Wherever
// it has a channel for each class, the background comes first.

namespace lyco {

/// Of red, green and blue from 0 to 1. ImageNet weights expect them taken out.
inline constexpr std::array kImageNetMean{0.485F, 0.456F, 0.406F};
inline constexpr std::array kImageNetDeviation{0.229F, 0.224F, 0.225F};

struct ResNet {
  const char* architecture;  ///< Of the Mask R-CNN that is built on it.
  int third_stage_blocks;
  int groups;
  int width;  ///< Inside the blocks of the first stage.
};

inline constexpr auto kResNets = std::to_array<ResNet>({
    {"maskrcnn-r50", 6, 1, 64},
    {"maskrcnn-r101", 23, 1, 64},
    {"maskrcnn-x101", 23, 64, 256},
});

/// The names of the ResNet's layers start with this.
inline constexpr std::string_view kResNetPrefix = "backbone.body.";

inline constexpr int kPyramidChannels = 256;
/// Along each side of a region, for the region graph and for the mask graph.
inline constexpr int kRegionCells = 7;
inline constexpr int kMaskCells = 14;

/// The outputs of the proposal graph and of the region graph.
enum HeadOutput : std::uint8_t {
  kLogitOutput,  ///< One for each anchor or class.
  kDeltaOutput,  ///< Four for each, as a BoxCoder reads them.
};

/// With random weights. The region graph sees each region as one cell with all its features as
/// channels, so its fully connected layers are 1x1 convolutions.
Model make_mask_rcnn(const ResNet& resnet, const std::vector<FruitClass>& classes,
                     std::uint64_t seed);

/// Whether the inputs and outputs of the four graphs, each valid in itself, are Mask R-CNN's.
bool has_mask_rcnn_graphs(const Model& model);

/// The image graph's input for an RGB `picture` with values from 0 to 255: standardised by
/// ImageNet's mean and deviation, and padded with zeros.
cv::Mat standardise(const cv::Mat& picture);

}  // namespace lyco

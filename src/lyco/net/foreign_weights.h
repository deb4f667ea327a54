#pragma once

#include "lyco/net/maskrcnn/network.h"

namespace lyco {

/// Weights that another tool saved: a ResNet from timm, torchvision or transformers, alone or as
/// the backbone of another network, or a whole torchvision Mask R-CNN. Errors name the tensor, and
/// the caller names the file.
class ForeignWeights {
 public:
  explicit ForeignWeights(Tensors tensors);

  /// The architecture that they look like.
  std::string_view architecture() const;
  /// Whether they include the pyramid and the heads.
  bool is_whole() const;
  /// Whether they include the last layers, for this number of classes.
  bool has_classes(std::size_t count) const;

  /// Copies them into a Mask R-CNN or `accurate`, and freezes its stem and first stage. Classes go
  /// by their order; the last layers stay as they are where the number of classes differs.
  void copy_into(Model& model) const;

 private:
  void copy_layer(const Node& node, Tensors& weights) const;

  std::map<std::string, std::pair<std::string, Tensor>>
      tensors_;  ///< By lyco's name, with the file's.
};

}  // namespace lyco

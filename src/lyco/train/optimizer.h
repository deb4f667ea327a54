#pragma once

#include <functional>
#include <span>

#include "lyco/train/torch_network.h"

namespace lyco {

enum class Rule : std::uint8_t {
  kFrozen,
  /// For hidden kernels (Jordan et al. 2024). It learns this task from less than half the crops
  /// that AdamW needs.
  kMuon,
  kAdam,
  kSgd,  ///< The paper's: momentum 0.9 and a weight decay of 0.001.
};

struct Update {
  Rule rule = Rule::kFrozen;
  double rate = 0;
  double decay = 0;  ///< A step takes a weight `rate` times this share of the way to its anchor.
  bool anchored_at_start = false;  ///< Otherwise the anchor is zero.

  auto operator<=>(const Update&) const = default;
};

/// Updates weights where they lie. Those that are updated alike go together, since a GPU takes
/// longer to start a small operation than to do it.
class Optimizer {
 public:
  void add(const std::string& name, const at::Tensor& weight, const Update& update);

  /// In the order in which they were added.
  const std::vector<at::Tensor>& weights() const { return weights_; }
  /// All that it keeps between steps.
  const TorchWeights& moments() const { return moments_; }

  /// Returns the work of step `number`, counted from 1, as jobs that may run at once. A weight
  /// whose gradient is undefined stays as it is.
  std::vector<std::function<void()>> step(int number, double rate_factor,
                                          std::span<const at::Tensor> flat_gradients) const;

 private:
  /// All flat.
  struct Member {
    std::size_t index;
    at::Tensor weight;
    at::Tensor anchor;
    at::Tensor mean;
    at::Tensor squares;
  };
  /// Muon's kernels also share their number of output channels.
  using Key = std::pair<Update, std::int64_t>;

  std::vector<at::Tensor> weights_;
  TorchWeights moments_;
  std::map<Key, std::vector<Member>> groups_;
};

/// A weight or its gradient along one axis, in the order in which weights lie in memory.
at::Tensor flatten_weight(const at::Tensor& weight);

/// Scales flat gradients down to a joint norm of at most `limit`, and returns the norm that they
/// had.
at::Tensor clip_gradients(std::vector<at::Tensor>& gradients, double limit);

/// For each of `matrices`, which have as many rows, one with its singular vectors and with singular
/// values close to 1.
std::vector<at::Tensor> orthogonalise(const std::vector<at::Tensor>& matrices);

}  // namespace lyco

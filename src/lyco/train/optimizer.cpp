#include "lyco/train/optimizer.h"

#include <cmath>

namespace lyco {
namespace {

constexpr double kMomentum = 0.9;
constexpr double kSquareMomentum = 0.99;
constexpr double kKernelDecay = 0.05;
constexpr const char* kSquares = ".squares";

bool takes_muon(const std::string& name, const TorchWeights& weights) {
  if (weights.at(name).dim() != 4) return false;
  const std::string layer = name.substr(0, name.rfind('.'));
  return weights.contains(layer + weight_name::kNormScale);
}

void muon_update(const at::Tensor& kernel, const at::Tensor& nesterov, double rate) {
  // A row an output channel; the order within a row does not matter, so take that of the memory.
  const at::Tensor rows = kernel.permute({0, 2, 3, 1});
  const at::Tensor direction = orthogonalise(nesterov.permute({0, 2, 3, 1}).flatten(1));
  rows.mul_(1 - rate * kKernelDecay).sub_(direction.reshape(rows.sizes()), rate);
}

}  // namespace

void update_weight(const std::string& name, const at::Tensor& gradient, Rates rates, int step,
                   const TorchWeights& weights, const TorchWeights& moments) {
  const at::Tensor weight = weights.at(name).detach();
  const at::Tensor& mean = moments.at(name).lerp_(gradient, 1 - kMomentum);
  if (takes_muon(name, weights)) {
    muon_update(weight, gradient.lerp(mean, kMomentum), rates.muon);
    return;
  }
  const at::Tensor& squares =
      moments.at(name + kSquares).lerp_(gradient.square(), 1 - kSquareMomentum);
  const at::Tensor deviation = (squares / (1 - std::pow(kSquareMomentum, step))).sqrt() + 1e-8;
  weight.addcdiv_(mean, deviation, -rates.adam / (1 - std::pow(kMomentum, step)));
}

TorchWeights initial_moments(const TorchWeights& weights) {
  TorchWeights moments;
  for (const auto& [name, weight] : weights) {
    if (!is_learnt(name)) continue;
    moments[name] = at::zeros_like(weight);
    if (!takes_muon(name, weights)) moments[name + kSquares] = at::zeros_like(weight);
  }
  return moments;
}

at::Tensor orthogonalise(const at::Tensor& matrix) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalise(matrix.t()).t();
  // Five Newton-Schulz steps X <- P(X X') X. A kernel is far wider than tall, so they are carried
  // out on the small X X', and X is multiplied once.
  const at::Tensor unit = matrix / (matrix.norm() + 1e-20);
  at::Tensor gram = unit.mm(unit.t());
  at::Tensor product;
  constexpr int kSteps = 5;
  for (int step = 1; step <= kSteps; ++step) {
    const at::Tensor polynomial = at::addmm(gram, gram, gram, -4.7750, 2.0315);
    polynomial.diagonal().add_(3.4445);
    product = step == 1 ? polynomial : polynomial.mm(product);
    if (step < kSteps) gram = polynomial.mm(gram).mm(polynomial);
  }
  return product.mm(unit);
}

}  // namespace lyco

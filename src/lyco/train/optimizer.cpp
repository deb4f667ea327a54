#include "lyco/train/optimizer.h"

#include "lyco/engine/prepared_graph.h"

namespace lyco {
namespace {

constexpr double kMomentum = 0.9;
constexpr double kSquareMomentum = 0.99;
constexpr double kKernelDecay = 0.05;
constexpr double kPaperDecay = 0.001;
constexpr const char* kSquares = ".squares";

/// LibTorch's products go to MKL, which on AMD's processors takes up to four times as long.
at::Tensor times(const at::Tensor& left, const at::Tensor& right) {
  if (!left.is_cpu()) return left.mm(right);
  const auto view = [](const at::Tensor& matrix) {
    return dnnl::memory(
        {matrix.sizes().vec(), dnnl::memory::data_type::f32, matrix.strides().vec()}, cpu_engine(),
        matrix.data_ptr());
  };
  at::Tensor product = at::empty({left.size(0), right.size(1)});
  const at::Tensor rows = left.contiguous();
  const auto [a, b, c] = std::tuple(view(rows), view(right), view(product));
  dnnl::stream stream(cpu_engine());
  dnnl::matmul({cpu_engine(), a.get_desc(), b.get_desc(), c.get_desc()})
      .execute(stream, {{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}});
  stream.wait();
  return product;
}

void muon_update(const at::Tensor& kernel, const at::Tensor& nesterov, double rate) {
  // A row an output channel; the order within a row does not matter, so take that of the memory.
  const at::Tensor rows = kernel.permute({0, 2, 3, 1});
  const at::Tensor direction = orthogonalise(nesterov.permute({0, 2, 3, 1}).flatten(1));
  rows.mul_(1 - rate * kKernelDecay).sub_(direction.reshape(rows.sizes()), rate);
}

}  // namespace

void update_weight(const std::string& name, const at::Tensor& gradient, Update update, int step,
                   const TorchWeights& weights, const TorchWeights& moments) {
  const at::Tensor weight = weights.at(name).detach();
  const at::Tensor& mean = moments.at(name);
  // The fused updates walk plain memory.
  const at::Tensor alike = gradient.contiguous(layout_for(weight.dim()));
  if (update.rule == Rule::kMuon) {
    muon_update(weight, alike.lerp(mean.lerp_(alike, 1 - kMomentum), kMomentum), update.rate);
  } else if (update.rule == Rule::kAdam) {
    at::_fused_adam_({weight}, {alike}, {mean}, {moments.at(name + kSquares)}, {},
                     {at::scalar_tensor(step, weight.options())}, update.rate, kMomentum,
                     kSquareMomentum,
                     /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
  } else {
    at::_fused_sgd_({weight}, {alike}, {mean}, kPaperDecay, kMomentum, update.rate, /*dampening=*/0,
                    /*nesterov=*/false, /*maximize=*/false, /*is_first_step=*/false);
  }
}

void add_moments(const std::string& name, const at::Tensor& weight, Rule rule,
                 TorchWeights& moments) {
  moments[name] = at::zeros_like(weight);
  if (rule == Rule::kAdam) moments[name + kSquares] = at::zeros_like(weight);
}

at::Tensor orthogonalise(const at::Tensor& matrix) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalise(matrix.t()).t();
  // Five Newton-Schulz steps X <- P(X X') X. A kernel is far wider than tall, so they are carried
  // out on the small X X', and X is multiplied once.
  const at::Tensor unit = matrix / (matrix.norm() + 1e-20);
  at::Tensor gram = times(unit, unit.t());
  at::Tensor product;
  constexpr int kSteps = 5;
  for (int step = 1; step <= kSteps; ++step) {
    const at::Tensor polynomial = times(gram, gram).mul_(2.0315).sub_(gram, 4.7750);
    polynomial.diagonal().add_(3.4445);
    product = step == 1 ? polynomial : times(polynomial, product);
    if (step < kSteps) gram = times(times(polynomial, gram), polynomial);
  }
  return times(product, unit);
}

}  // namespace lyco

#include "lyco/train/optimizer.h"

#include "lyco/engine/prepared_graph.h"

namespace lyco {
namespace {

constexpr double kMomentum = 0.9;
constexpr double kSquareMomentum = 0.99;
constexpr double kPaperDecay = 0.001;
constexpr const char* kSquares = ".squares";

/// Of two matrices, or two stacks of them. LibTorch's products go to MKL, which on AMD's processors
/// takes up to four times as long.
at::Tensor times(const at::Tensor& left, const at::Tensor& right) {
  if (!left.is_cpu()) return left.matmul(right);
  const auto view = [](const at::Tensor& matrix) {
    return dnnl::memory(
        {matrix.sizes().vec(), dnnl::memory::data_type::f32, matrix.strides().vec()}, cpu_engine(),
        matrix.data_ptr());
  };
  std::vector<std::int64_t> shape = left.sizes().vec();
  shape.back() = right.size(-1);
  at::Tensor product = at::empty(shape);
  const at::Tensor rows = left.contiguous();
  const auto [a, b, c] = std::tuple(view(rows), view(right), view(product));
  dnnl::stream stream(cpu_engine());
  dnnl::matmul({cpu_engine(), a.get_desc(), b.get_desc(), c.get_desc()})
      .execute(stream, {{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}});
  stream.wait();
  return product;
}

/// The members of a group that have a gradient.
struct Lists {
  std::vector<at::Tensor> weights;
  std::vector<at::Tensor> gradients;
  std::vector<at::Tensor> anchors;
  std::vector<at::Tensor> means;
  std::vector<at::Tensor> squares;
};

void muon_update(const Lists& lists, std::int64_t rows, double rate) {
  at::_foreach_lerp_(lists.means, lists.gradients, 1 - kMomentum);
  std::vector<at::Tensor> nesterov = at::_foreach_lerp(lists.gradients, lists.means, kMomentum);
  // A row an output channel; the order within a row does not matter.
  for (at::Tensor& matrix : nesterov) matrix = matrix.view({rows, -1});
  std::vector<at::Tensor> directions = orthogonalise(nesterov);
  for (at::Tensor& direction : directions) direction = direction.flatten();
  at::_foreach_sub_(lists.weights, directions, rate);
}

void update_group(const Lists& lists, const Update& update, std::int64_t rows, int step) {
  if (update.decay > 0)
    at::_foreach_lerp_(lists.weights, lists.anchors, update.rate * update.decay);
  if (update.rule == Rule::kMuon) {
    muon_update(lists, rows, update.rate);
  } else if (update.rule == Rule::kAdam) {
    const std::vector steps(lists.weights.size(), lists.weights.front().new_full({}, step));
    at::_fused_adam_(lists.weights, lists.gradients, lists.means, lists.squares, {}, steps,
                     update.rate, kMomentum, kSquareMomentum,
                     /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
  } else {
    at::_fused_sgd_(lists.weights, lists.gradients, lists.means, kPaperDecay, kMomentum,
                    update.rate, /*dampening=*/0,
                    /*nesterov=*/false, /*maximize=*/false, /*is_first_step=*/false);
  }
}

}  // namespace

void Optimizer::add(const std::string& name, const at::Tensor& weight, const Update& update) {
  const auto moment = [&](const std::string& key) {
    return flatten_weight(moments_[key] = at::zeros_like(weight));
  };
  const at::Tensor flat = flatten_weight(weight.detach());
  Member member{.index = weights_.size(), .weight = flat, .mean = moment(name)};
  if (update.decay > 0) member.anchor = update.anchored_at_start ? flat.clone() : flat * 0;
  if (update.rule == Rule::kAdam) member.squares = moment(name + kSquares);
  groups_[{update, update.rule == Rule::kMuon ? weight.size(0) : 0}].push_back(member);
  weights_.push_back(weight.requires_grad_());
}

std::vector<std::function<void()>> Optimizer::step(
    int number, double rate_factor, std::span<const at::Tensor> flat_gradients) const {
  std::vector<std::function<void()>> jobs;
  for (const auto& [key, members] : groups_) {
    Lists lists;
    for (const Member& member : members) {
      if (!flat_gradients[member.index].defined()) continue;
      lists.weights.push_back(member.weight);
      lists.gradients.push_back(flat_gradients[member.index]);
      lists.anchors.push_back(member.anchor);
      lists.means.push_back(member.mean);
      lists.squares.push_back(member.squares);
    }
    if (lists.weights.empty()) continue;
    Update update = key.first;
    update.rate *= rate_factor;
    jobs.emplace_back([lists = std::move(lists), update, rows = key.second, number] {
      update_group(lists, update, rows, number);
    });
  }
  return jobs;
}

at::Tensor flatten_weight(const at::Tensor& weight) {
  return (weight.dim() == 4 ? weight.permute({0, 2, 3, 1}) : weight).contiguous().view(-1);
}

at::Tensor clip_gradients(std::vector<at::Tensor>& gradients, double limit) {
  std::vector<at::Tensor> defined;
  std::ranges::copy_if(gradients, std::back_inserter(defined), &at::Tensor::defined);
  if (defined.empty()) return at::zeros({});
  at::Tensor norm = at::stack(at::_foreach_norm(defined)).norm();
  if (std::isinf(limit)) return norm;
  defined = at::_foreach_mul(defined, limit / norm.clamp_min(limit));
  for (auto clipped = defined.begin(); at::Tensor& gradient : gradients) {
    if (gradient.defined()) gradient = *clipped++;
  }
  return norm;
}

std::vector<at::Tensor> orthogonalise(const std::vector<at::Tensor>& matrices) {
  // Five Newton-Schulz steps X <- P(X X') X. A kernel is far wider than tall, so they are carried
  // out on the small X X' of all matrices at once, and each X is multiplied once.
  std::vector<at::Tensor> results;
  results.reserve(matrices.size());
  for (const at::Tensor& matrix : matrices) results.push_back(times(matrix, matrix.t()));
  at::Tensor gram = at::stack(results);
  const at::Tensor squared_norms = gram.diagonal(0, 1, 2).sum(1).view({-1, 1, 1}) + 1e-30;
  gram = gram / squared_norms;
  at::Tensor product;
  constexpr int kSteps = 5;
  for (int step = 1; step <= kSteps; ++step) {
    const at::Tensor polynomial = times(gram, gram).mul_(2.0315).sub_(gram, 4.7750);
    polynomial.diagonal(0, 1, 2).add_(3.4445);
    product = step == 1 ? polynomial : times(polynomial, product);
    if (step < kSteps) gram = times(times(polynomial, gram), polynomial);
  }
  product = product * squared_norms.rsqrt();
  for (std::int64_t i = 0; const at::Tensor& matrix : matrices) {
    results[i] = times(product[i], matrix);
    ++i;
  }
  return results;
}

}  // namespace lyco

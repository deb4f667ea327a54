#include "lyco/engine/engine.h"

#include <omp.h>

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/engine/plan.h"
#include "lyco/io/installation.h"

namespace lyco {
namespace {

/// Enough for upright and level photos, each with a wider look and tiles at two scales.
constexpr std::size_t kMaxPlans = 8;

/// oneDNN fits a primitive to the OpenMP threads of the thread that makes and runs it.
class OpenMpThreads {
 public:
  explicit OpenMpThreads(int count) { omp_set_num_threads(count); }
  OpenMpThreads(const OpenMpThreads&) = delete;
  OpenMpThreads& operator=(const OpenMpThreads&) = delete;
  ~OpenMpThreads() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

}  // namespace

Engine::Engine(const Graph& graph, const Tensors& weights, const Ranges& ranges,
               const Backend& backend, Outputs outputs)
    : cores_(backend.cores) {
  if (backend.device == Device::kCuda) {
    within("--device cuda", [&] {
      module_entry<decltype(lyco_put_on_gpu)>("cuda", "lyco_put_on_gpu")(
          graph, weights, backend.precision, on_gpu_);
    });
    return;
  }
  prepared_ = std::make_shared<PreparedGraph>(
      graph,
      prepare_layers(graph, weights, ranges, effective_precision(backend.precision), outputs));
}

Engine::Engine(const Engine& other)
    : prepared_(other.prepared_), cores_(other.cores_), on_gpu_(other.on_gpu_) {}

Engine::~Engine() = default;

const std::vector<cv::Mat>& Engine::run(const cv::Mat& input, int count) {
  if (on_gpu_) return from_gpu_ = on_gpu_(input);
  const Node& first = prepared_->graph().nodes[0];
  const int row_values = input.cols * input.channels();
  CV_Assert(input.isContinuous() && row_values % first.channels == 0);
  const OpenMpThreads threads(cores_);
  return plan_for({{row_values / first.channels, input.rows / count}, input.depth(), count})
      .run(input);
}

std::vector<std::string> Engine::kernel_names(cv::Size input_size) {
  const OpenMpThreads threads(cores_);
  return plan_for({input_size, prepared_->graph().nodes[0].op == Op::kPixels ? CV_8U : CV_32F})
      .kernel_names();
}

Plan& Engine::plan_for(const InputShape& shape) {
  const auto known = std::ranges::find(plans_, shape, &Plan::shape);
  if (known != plans_.end()) return **known;
  if (plans_.size() == kMaxPlans) plans_.erase(plans_.begin());
  return *plans_.emplace_back(std::make_unique<Plan>(*prepared_, shape));
}

}  // namespace lyco

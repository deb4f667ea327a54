#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/cuda.h>

#include "lyco/detect/detector.h"
#include "lyco/net/architectures.h"
#include "lyco/net/dense/network.h"
#include "lyco/net/maskrcnn/network.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"
#include "lyco/train/batches.h"
#include "lyco/train/device.h"
#include "lyco/train/maskrcnn/loss.h"
#include "lyco/train/train.h"

// The GPU against the CPU. These are skipped where there is no GPU.

namespace lyco {
namespace {

/// The relative errors that f32 on the GPU may have, in the Euclidean norm. A gradient's is larger,
/// as a value that rounds to the other side of a ReLU changes it in a jump.
constexpr double kOutputTolerance = 1e-4;
constexpr double kGradientTolerance = 1e-2;

class Cuda : public FolderTest {
 protected:
  void SetUp() override {
    FolderTest::SetUp();
    if (!torch::cuda::is_available()) GTEST_SKIP() << "needs an NVIDIA GPU, and `make CUDA=1`";
    sets = {read_labels(put_scenes("train", 8, 1), {}, progress)};
  }

  std::vector<Labels> sets;
};

/// What one pass gives, each as one vector on the CPU.
struct Pass {
  at::Tensor outputs;
  at::Tensor losses;
  at::Tensor gradients;
};

Pass run_pass(const Model& model, at::Device device, NormMode norm, const Batch& batch) {
  const TorchWeights weights = to_torch(model.weights, device);
  std::vector<at::Tensor> kernels;
  for (const auto& [name, weight] : weights) {
    if (weight.dim() == 4) kernels.push_back(weight.requires_grad_());
  }
  std::vector<at::Tensor> outputs;
  const auto observe = [&](const Node& node, const at::Tensor& value) {
    for (const int output : model.image_graph.outputs) {
      if (model.image_graph.nodes[output] == node) outputs.push_back(value.flatten());
    }
  };
  const at::Tensor losses = batch(weights, {.norm = norm, .observe = observe});
  std::vector<at::Tensor> gradients = torch::autograd::grad({losses.sum()}, kernels);
  for (at::Tensor& gradient : gradients) gradient = gradient.flatten();
  return {at::cat(outputs).cpu(), losses.cpu(), at::cat(gradients).cpu()};
}

void expect_agreement(const Model& model, NormMode norm,
                      const std::function<Batch(at::Device)>& batch_for) {
  const at::Device gpu = torch_device(Device::kCuda);
  const Pass wanted = run_pass(model, at::kCPU, norm, batch_for(at::kCPU));
  const Pass found = run_pass(model, gpu, norm, batch_for(gpu));
  const auto error = [&](at::Tensor Pass::* part) {
    return ((found.*part - wanted.*part).norm() / (wanted.*part).norm()).item<double>();
  };
  fmt::print("{}: outputs {:.1e}, losses {:.1e}, gradients {:.1e}\n", model.architecture,
             error(&Pass::outputs), error(&Pass::losses), error(&Pass::gradients));
  EXPECT_LT(error(&Pass::outputs), kOutputTolerance);
  EXPECT_LT(error(&Pass::losses), kOutputTolerance);
  EXPECT_LT(error(&Pass::gradients), kGradientTolerance);
}

TEST_F(Cuda, DenseModelsHaveTheOutputsAndGradientsOfTheCpu) {
  const std::vector<FruitClass> classes{{"green"}, {"red"}};
  for (const Model& model : {make_fast_model(classes, 0), make_accurate_model(classes, 0)}) {
    const Dataset data(sets, model);
    const Recipe recipe = quick_recipe(model, data, /*fine_tuning=*/false, Device::kCpu);
    expect_agreement(model, NormMode::kBatch, [&](at::Device device) {
      return BatchQueue(model, data, recipe, 1, device).draw({1, 0}, 0);
    });
  }
}

TEST_F(Cuda, MaskRcnnHasTheOutputsAndGradientsOfTheCpu) {
  for (const ResNet& resnet : kResNets) {
    Model model = make_mask_rcnn(resnet, {{"green"}, {"red"}}, 0);
    model.size = 256;
    const Dataset data(sets, model);
    Random random{1};
    const Recipe recipe = quick_recipe(model, data, /*fine_tuning=*/false, Device::kCpu);
    const RcnnBatch images(recipe.draw(data, {1, 0}, random), recipe.sample_sizes, at::kCPU,
                           random);
    // Both learn from the same regions: the order of nearly equal proposals is chance.
    std::vector<RcnnSample> samples;
    const Batch batch = [&](const TorchWeights& weights, const ForwardOptions& options) {
      const RcnnPass pass(model, weights, images, options);
      if (samples.empty()) samples = pass.draw_samples(recipe.sample_sizes, random);
      return pass.losses(samples).stacked();
    };
    expect_agreement(model, NormMode::kRunning,
                     [&](at::Device /*device*/) -> const Batch& { return batch; });
  }
}

TEST_F(Cuda, FindsTheFruitThatF32FindsOnTheCpu) {
  const Model model = load_model(kFast).model;
  Random random{1};
  const cv::Mat image = draw_scene({1280, 720}, 40, random).image;
  const std::vector<Detection> wanted = Detector(model, {.precision = "f32"}).detect(image);
  const std::vector<Detection> found = Detector(model, {.device = "cuda"}).detect(image);
  EXPECT_GT(wanted.size(), 30);
  ASSERT_EQ(found.size(), wanted.size());
  for (const Detection& fruit : wanted) {
    EXPECT_TRUE(std::ranges::any_of(found, [&](const Detection& other) {
      return iou(fruit.mask, other.mask) > 0.99 && std::abs(fruit.score - other.score) < 1e-3 &&
             fruit.class_index == other.class_index;
    }));
  }
}

TEST_F(Cuda, LearnsSimulatedFruitFromRandomWeights) {
  const TrainResult result = train({.train = {sets[0].source},
                                    .val = put_scenes("val", 4, 2),
                                    .out = at("out"),
                                    .architecture = kFast,
                                    .size = 192,
                                    .iterations = 100,
                                    .device = Device::kCuda},
                                   progress);
  EXPECT_GT(result.after.value_or(Metrics()).ap50, 0.9);
}

}  // namespace
}  // namespace lyco

#include "lyco/train/torch_network.h"

#include "lyco/detect/windows.h"
#include "lyco/engine/engine.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"
#include "lyco/train/device.h"
#include "lyco/train/optimizer.h"

// The two readers of a graph must agree. CTest runs these once more with oneDNN held to AVX2.

namespace lyco {
namespace {

/// The relative error that each precision may have, in the Euclidean norm.
constexpr auto kTolerances = std::to_array<std::pair<Precision, double>>(
    {{Precision::kF32, 1e-4}, {Precision::kBf16, 0.03}, {Precision::kInt8, 0.1}});

/// Returns LibTorch's outputs.
std::vector<at::Tensor> expect_agreement(const Graph& graph, const Tensors& weights, Ranges ranges,
                                         const cv::Mat& input) {
  const auto observe = [&](const Node& node, const at::Tensor& value) {
    ranges.try_emplace(node.name, value.abs().max().item<float>());
  };
  std::vector<at::Tensor> wanted =
      forward(graph, to_torch(weights), stack_images({input}), {.observe = observe});
  for (const auto& [precision, tolerance] : kTolerances) {
    Engine engine(graph, weights, ranges, {precision});
    std::ignore = engine.run(input);  // A second run shows whatever the first has overwritten.
    const std::vector<cv::Mat>& outputs = engine.run(input);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      EXPECT_LT(cv::norm(outputs.at(i), copy_to_mat(wanted[i], 0), cv::NORM_RELATIVE | cv::NORM_L2),
                tolerance)
          << precision_name(precision) << ", output " << i;
    }
  }
  // What --device cuda runs, here on the CPU.
  const std::vector<cv::Mat> maps = torch_function(graph, weights, /*bf16=*/false, at::kCPU)(input);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    EXPECT_LT(cv::norm(maps.at(i), copy_to_mat(wanted[i], 0), cv::NORM_RELATIVE | cv::NORM_L2),
              1e-5);
  }
  return wanted;
}

Tensors random_weights(const Graph& graph) {
  Random random{2};
  Tensors weights;
  for (const auto& [name, shape] : weight_shapes(graph)) {
    Tensor& tensor = weights[name] = Tensor::filled(shape, 0);
    for (float& value : tensor.values) {
      value = static_cast<float>(shape.size() == 4 ? random.normal(0.2) : random.uniform(0.5, 1));
    }
  }
  return weights;
}

/// Of eight channels.
cv::Mat random_map(double low, double high) {
  cv::Mat values(12, 20 * 8, CV_32F);
  cv::RNG(3).fill(values, cv::RNG::UNIFORM, low, high);
  return values.reshape(8);
}

TEST(EngineAgreement, OnTheBundledModel) {
  const Model model = load_model("fast").model;
  Random random{1};
  const Scene scene = draw_scene({320, 224}, 5, random);
  const auto maps = expect_agreement(model.image_graph, model.weights, model.ranges, scene.image);

  const cv::Mat features = copy_to_mat(maps[kFeatureOutput], 0);
  cv::Mat cells(28, 28, features.type());
  cut_window(features, model.mask_window.around(scene.labels.instances[0].box).scaled(0.25, 0.25),
             cells);
  expect_agreement(model.mask_graph, model.weights, model.ranges, cells);
}

TEST(EngineAgreement, OnSignedValuesAndResidualsThatAreStillNeeded) {
  const Graph graph{
      .nodes = {{.name = "in", .op = Op::kFeatures, .channels = 8},
                {.name = "signed", .input = 0, .channels = 8, .kernel = 3, .norm = true},
                {.name = "onto input", .input = 1, .residual = 0, .channels = 8, .relu = true},
                {.name = "onto itself", .input = 2, .residual = 2, .channels = 8, .kernel = 3},
                {.name = "onto needed",
                 .input = 3,
                 .residual = 1,
                 .channels = 8,
                 .norm = true,
                 .relu = true},
                {.name = "down", .input = 4, .channels = 8, .kernel = 3, .stride = 2},
                {.name = "up", .op = Op::kUpsample, .input = 5, .channels = 8},
                {.name = "out", .input = 1, .residual = 6, .channels = 8}},
      .outputs = {7}};
  expect_agreement(graph, random_weights(graph), {}, random_map(0, 4));
}

TEST(EngineAgreement, OnGroupsPoolsAndTransposedConvolutions) {
  const Graph graph{
      .nodes =
          {{.name = "in", .op = Op::kValues, .channels = 8},
           {.name = "stem", .input = 0, .channels = 16, .kernel = 7, .norm = true, .relu = true},
           {.name = "pool",
            .op = Op::kMaxPool,
            .input = 1,
            .channels = 16,
            .kernel = 3,
            .stride = 2},
           {.name = "groups",
            .input = 2,
            .channels = 16,
            .kernel = 3,
            .norm = true,
            .relu = true,
            .groups = 4},
           {.name = "up",
            .op = Op::kDeconv,
            .input = 3,
            .channels = 8,
            .kernel = 2,
            .stride = 2,
            .relu = true},
           {.name = "out", .input = 4, .channels = 8, .stride = 2},
           {.name = "sparse", .op = Op::kMaxPool, .input = 5, .channels = 8, .stride = 2}},
      .outputs = {5, 6}};
  expect_agreement(graph, random_weights(graph), {}, random_map(-2, 2));
}

TEST(EngineAgreement, OnWindows) {
  Random random{3};
  const std::vector maps{random_map(0, 1), random_map(2, 3)};
  std::vector<Window> windows(50);
  for (Window& window : windows) {
    window = {random.index(2),
              {random.uniform(-3, 19), random.uniform(-3, 11), random.uniform(0.1, 9),
               random.uniform(0.1, 9)}};
  }
  const at::Tensor wanted = cut_windows(stack_images(maps), windows, 6);
  for (std::int64_t i = 0; const auto& [map, box] : windows) {
    cv::Mat cells(6, 6, maps[map].type());
    cut_window(maps[map], box, cells);
    EXPECT_LT(cv::norm(cells, copy_to_mat(wanted, i++), cv::NORM_INF), 1e-5);
  }
}

TEST(Muon, BringsSingularValuesCloseToOne) {
  at::manual_seed(1);
  std::vector<at::Tensor> matrices;
  for (const int columns : {576, 32})
    matrices.push_back(at::randn({64, columns}) * at::logspace(0, -1, columns) * columns);
  for (const at::Tensor& result : orthogonalise(matrices)) {
    const at::Tensor values = at::linalg_svdvals(result);
    EXPECT_GT(values.min().item<double>(), 0.6);
    EXPECT_LT(values.max().item<double>(), 1.25);
  }
}

}  // namespace
}  // namespace lyco

#include "lyco/engine/plan.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace lyco {
namespace {

using dnnl::memory;
using Type = memory::data_type;
using Layout = memory::format_tag;

std::vector<int> find_last_readers(const Graph& graph) {
  std::vector<int> last(graph.nodes.size());
  for (int i = 1; i < std::ssize(last); ++i) {
    last[i] = last[graph.nodes[i].input] = i;
    if (graph.nodes[i].residual != kNoNode) last[graph.nodes[i].residual] = i;
  }
  for (const int output : graph.outputs) last[output] = std::numeric_limits<int>::max();
  return last;
}

memory vector_memory(const cv::Mat& column) {
  return {{{column.rows}, Type::f32, Layout::a}, cpu_engine(), column.data};
}

memory byte_memory(std::size_t size) {
  return {{{static_cast<memory::dim>(size)}, Type::u8, Layout::a}, cpu_engine()};
}

/// oneDNN's own scratchpad would tie a primitive to the thread that made it.
dnnl::primitive_attr user_scratchpad() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

}  // namespace

Plan::Plan(PreparedGraph& prepared, const InputShape& shape)
    : prepared_(&prepared),
      shape_(shape),
      levels_(node_levels(prepared.graph())),
      last_readers_(find_last_readers(prepared.graph())) {
  const Graph& graph = prepared.graph();
  add_input();
  for (int node = 1; node < std::ssize(graph.nodes); ++node) {
    if (graph.nodes[node].has_weights()) {
      add_conv(node);
    } else if (graph.nodes[node].op == Op::kMaxPool) {
      add_max_pool(node);
    } else {
      add_upsample(node);
    }
  }
  share_scratchpad();
  for (const int node : graph.outputs) {
    const int depth = prepared.layer(node).type == Type::u8 ? CV_8U : CV_32F;
    const cv::Size size = size_at_level(shape.size, levels_[node]);
    outputs_.emplace_back(shape.count * size.height, size.width,
                          CV_MAKETYPE(depth, graph.nodes[node].channels),
                          values_[node].get_data_handle());
  }
}

const std::vector<cv::Mat>& Plan::run(const cv::Mat& input) {
  input_.set_data_handle(input.data);
  for (const Step& step : steps_) step.primitive.execute(stream_, step.arguments);
  stream_.wait();
  return outputs_;
}

std::vector<std::string> Plan::kernel_names() const {
  std::vector<std::string> names(steps_.size());
  std::ranges::transform(steps_, names.begin(), &Step::kernel_name);
  return names;
}

memory::desc Plan::describe(int node, Type type) const {
  const cv::Size size = size_at_level(shape_.size, levels_[node]);
  return {{shape_.count, prepared_->graph().nodes[node].channels, size.height, size.width},
          type,
          Layout::nhwc};
}

memory Plan::allocate(int node) {
  const memory::desc wanted = describe(node, prepared_->layer(node).type);
  auto buffer = std::ranges::find_if(buffers_, [&](const Buffer& candidate) {
    return candidate.busy_until < node &&
           candidate.bytes.get_desc().get_size() >= wanted.get_size();
  });
  if (buffer == buffers_.end()) buffer = buffers_.insert(buffer, {byte_memory(wanted.get_size())});
  buffer->busy_until = last_readers_[node];
  return {wanted, cpu_engine(), buffer->bytes.get_data_handle()};
}

/// oneDNN adds a residual by accumulating into the destination. That is the residual's own buffer
/// where nothing else needs it, and otherwise a copy.
memory Plan::start_from_residual(int node) {
  const Node& conv = prepared_->graph().nodes[node];
  const memory::desc wanted = describe(node, prepared_->layer(node).type);
  const memory& residual = values_[conv.residual];
  if (last_readers_[conv.residual] == node && conv.input != conv.residual && conv.residual != 0 &&
      residual.get_desc().get_size() == wanted.get_size()) {
    std::ranges::find(buffers_, residual.get_data_handle(), [](const Buffer& buffer) {
      return buffer.bytes.get_data_handle();
    })->busy_until = last_readers_[node];
    return {wanted, cpu_engine(), residual.get_data_handle()};
  }
  memory destination = allocate(node);
  const bool same_width = residual.get_desc().get_size() == wanted.get_size();
  add_conversion(
      residual,
      {same_width ? residual.get_desc() : wanted, cpu_engine(), destination.get_data_handle()}, 1);
  return destination;
}

void Plan::add_input() {
  const bool pixels = prepared_->graph().nodes[0].op == Op::kPixels;
  const Layer& layer = prepared_->layer(0);
  CV_Assert(shape_.depth == CV_8U ? pixels || layer.type == Type::u8
                                  : shape_.depth == CV_32F && !pixels);
  const Type given = shape_.depth == CV_8U ? Type::u8 : Type::f32;
  input_ = memory(describe(0, given), cpu_engine(), nullptr);
  values_.push_back(layer.type == given ? input_ : allocate(0));
  if (layer.type != given) {
    add_conversion(input_, values_[0], (pixels ? 1.0F / 255 : 1) / layer.unit);
  }
}

dnnl::primitive_attr Plan::conv_attributes(int node) const {
  const Node& conv = prepared_->graph().nodes[node];
  const Layer& layer = prepared_->layer(node);
  dnnl::post_ops after;
  if (conv.residual != kNoNode) {
    // An 8-bit residual may differ from the destination in its sign.
    const bool bytes = memory::data_type_size(layer.type) == 1;
    after.append_sum(layer.residual_scale, 0,
                     bytes ? prepared_->layer(conv.residual).type : Type::undef);
  }
  if (conv.relu) after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr attributes = user_scratchpad();
  attributes.set_post_ops(after);
  // The mask has a bit for each axis that the output channels lie along.
  if (!layer.kernel_scales.empty())
    attributes.set_scales_mask(DNNL_ARG_WEIGHTS, conv.groups > 1 ? 0b11 : 0b1);
  return attributes;
}

void Plan::add_conv(int node) {
  const Node& conv = prepared_->graph().nodes[node];
  const Layer& layer = prepared_->layer(node);
  const memory source = values_[conv.input];
  const bool int8 = !layer.kernel_scales.empty();
  values_.push_back(conv.residual == kNoNode ? allocate(node) : start_from_residual(node));

  memory::dims shape{conv.channels / conv.groups, source.get_desc().get_dims()[1] / conv.groups,
                     conv.kernel, conv.kernel};
  if (conv.groups > 1) shape.insert(shape.begin(), conv.groups);
  const memory::desc kernel(shape, int8 ? Type::s8 : source.get_desc().get_data_type(),
                            Layout::any);
  const memory bias = vector_memory(layer.bias);
  const auto add = [&]<typename Primitive>(dnnl::algorithm algorithm, int padding) {
    const typename Primitive::primitive_desc description(
        cpu_engine(), dnnl::prop_kind::forward_inference, algorithm, source.get_desc(), kernel,
        bias.get_desc(), values_[node].get_desc(), {conv.stride, conv.stride}, {padding, padding},
        {padding, padding}, conv_attributes(node));
    Arguments arguments{
        {DNNL_ARG_SRC, source},
        {DNNL_ARG_WEIGHTS, prepared_->packed_kernel(node, description.weights_desc())},
        {DNNL_ARG_BIAS, bias},
        {DNNL_ARG_DST, values_[node]}};
    if (int8)
      arguments[DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS] = vector_memory(layer.kernel_scales);
    add_step(description, std::move(arguments));
  };
  if (conv.op == Op::kDeconv) {
    add.operator()<dnnl::deconvolution_forward>(dnnl::algorithm::deconvolution_direct, 0);
  } else {
    add.operator()<dnnl::convolution_forward>(dnnl::algorithm::convolution_direct, conv.kernel / 2);
  }
}

void Plan::add_max_pool(int node) {
  const Node& pool = prepared_->graph().nodes[node];
  const memory source = values_[pool.input];
  values_.push_back(allocate(node));
  const memory::dims padding{pool.kernel / 2, pool.kernel / 2};
  add_step(dnnl::pooling_forward::primitive_desc(
               cpu_engine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::pooling_max,
               source.get_desc(), values_[node].get_desc(), {pool.stride, pool.stride},
               {pool.kernel, pool.kernel}, {0, 0}, padding, padding, user_scratchpad()),
           {{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, values_[node]}});
}

void Plan::add_upsample(int node) {
  const memory source = values_[prepared_->graph().nodes[node].input];
  values_.push_back(allocate(node));
  add_step(
      dnnl::resampling_forward::primitive_desc(
          cpu_engine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::resampling_nearest,
          source.get_desc(), values_[node].get_desc(), user_scratchpad()),
      {{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, values_[node]}});
}

void Plan::add_conversion(const memory& from, const memory& to, float scale) {
  dnnl::primitive_attr attributes = user_scratchpad();
  attributes.set_scales_mask(DNNL_ARG_SRC, 0);
  const memory factor({{1}, Type::f32, Layout::a}, cpu_engine());
  *static_cast<float*>(factor.get_data_handle()) = scale;
  add_step(
      dnnl::reorder::primitive_desc(from, to, attributes),
      {{DNNL_ARG_SRC, from}, {DNNL_ARG_DST, to}, {DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC, factor}});
}

void Plan::add_step(const dnnl::primitive_desc_base& description, Arguments arguments) {
  scratchpad_bytes_ = std::max(scratchpad_bytes_, description.scratchpad_desc().get_size());
  steps_.push_back(
      {dnnl::primitive(description.get()), std::move(arguments), description.impl_info_str()});
}

void Plan::share_scratchpad() {
  const memory scratchpad = byte_memory(scratchpad_bytes_);
  for (Step& step : steps_) step.arguments[DNNL_ARG_SCRATCHPAD] = scratchpad;
}

}  // namespace lyco

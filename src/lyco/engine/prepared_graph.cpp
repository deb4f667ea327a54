#include "lyco/engine/prepared_graph.h"

namespace lyco {

const dnnl::engine& cpu_engine() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

dnnl::memory PreparedGraph::packed_kernel(int node, const dnnl::memory::desc& layout) {
  using dnnl::memory;
  const std::scoped_lock lock(mutex_);
  for (auto [known, end] = packed_.equal_range(node); known != end; ++known) {
    if (known->second.get_desc() == layout) return known->second;
  }
  const cv::Mat& kernel = layers_[node].kernel;
  const auto type = kernel.depth() == CV_8S ? memory::data_type::s8 : memory::data_type::f32;
  const auto order = layout.get_ndims() == 4 ? memory::format_tag::oihw : memory::format_tag::goihw;
  memory plain({layout.get_dims(), type, order}, cpu_engine(), kernel.data);
  memory packed(layout, cpu_engine());
  dnnl::stream stream(cpu_engine());
  dnnl::reorder(plain, packed).execute(stream, plain, packed);
  stream.wait();
  packed_.emplace(node, packed);
  return packed;
}

}  // namespace lyco

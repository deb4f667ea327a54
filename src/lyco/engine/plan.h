#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "lyco/engine/prepared_graph.h"

namespace lyco {

/// What a plan is made for.
struct InputShape {
  cv::Size size;
  int depth = CV_8U;
  int count = 1;  ///< Of maps, one below another.

  bool operator==(const InputShape&) const = default;
};

/// A graph compiled for one input shape: oneDNN primitives, bound to buffers that are reused as
/// soon as their last reader has run. All maps are laid out height, width, channel.
class Plan {
 public:
  Plan(PreparedGraph& prepared, const InputShape& shape);

  const InputShape& shape() const { return shape_; }
  const std::vector<cv::Mat>& run(const cv::Mat& input);
  std::vector<std::string> kernel_names() const;

 private:
  using Arguments = std::unordered_map<int, dnnl::memory>;

  struct Step {
    dnnl::primitive primitive;
    Arguments arguments;
    std::string kernel_name;
  };

  struct Buffer {
    dnnl::memory bytes;
    int busy_until = 0;  ///< The last node that reads what it holds.
  };

  dnnl::memory::desc describe(int node, dnnl::memory::data_type type) const;
  dnnl::memory allocate(int node);
  dnnl::memory start_from_residual(int node);
  dnnl::primitive_attr conv_attributes(int node) const;
  void add_input();
  void add_conv(int node);
  void add_upsample(int node);
  void add_max_pool(int node);
  void add_conversion(const dnnl::memory& from, const dnnl::memory& to, float scale);
  void add_step(const dnnl::primitive_desc_base& description, Arguments arguments);
  void share_scratchpad();

  PreparedGraph* prepared_;
  InputShape shape_;
  std::vector<int> levels_;
  std::vector<int> last_readers_;
  std::vector<Buffer> buffers_;
  dnnl::memory input_;                ///< Points at the caller's data.
  std::vector<dnnl::memory> values_;  ///< For each node.
  std::vector<Step> steps_;
  std::size_t scratchpad_bytes_ = 1;
  std::vector<cv::Mat> outputs_;
  dnnl::stream stream_{cpu_engine()};
};

}  // namespace lyco

#include "lyco/onnx/entry.h"

#include <onnx.pb.h>

#include "lyco/core/version.h"
#include "lyco/io/json.h"
#include "lyco/onnx/fruit.h"

namespace lyco::exported {
namespace {

/// The first with GridSample.
constexpr int kOperatorSet = 16;
constexpr int kFileVersion = 8;

using Axis = std::variant<int, const char*>;

void describe(onnx::ValueInfoProto& info, const char* name, Type type,
              const std::vector<Axis>& axes) {
  info.set_name(name);
  onnx::TypeProto::Tensor& tensor = *info.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(type);
  for (const Axis& axis : axes) {
    auto& dimension = *tensor.mutable_shape()->add_dim();
    if (const int* length = std::get_if<int>(&axis)) {
      dimension.set_dim_value(*length);
    } else {
      dimension.set_dim_param(std::get<const char*>(axis));
    }
  }
}

void write_graph(const Model& model, onnx::GraphProto& graph) {
  graph.set_name(model.architecture);
  describe(*graph.add_input(), "image", kByte, {"height", "width", 3});
  const FruitValues fruit = find_fruit(model, {&graph, "image"});
  const auto output = [&](const char* name, const Value& value, Type type,
                          const std::vector<Axis>& axes) {
    value.then("Identity");
    graph.mutable_node()->rbegin()->set_output(0, name);
    describe(*graph.add_output(), name, type, axes);
  };
  const int cells = model.mask_window.cells;
  output("boxes", fruit.boxes, kFloat, {"fruit", 4});
  output("scores", fruit.scores, kFloat, {"fruit"});
  output("classes", fruit.classes, kInteger, {"fruit"});
  output("masks", fruit.masks, kFloat, {"fruit", cells, cells});
}

}  // namespace
}  // namespace lyco::exported

void lyco_encode_onnx(const lyco::Model& model, std::string& bytes) {
  onnx::ModelProto file;
  file.set_ir_version(lyco::exported::kFileVersion);
  file.add_opset_import()->set_version(lyco::exported::kOperatorSet);
  file.set_producer_name("lyco");
  file.set_producer_version(lyco::kVersion);
  const lyco::Json facts{{"classes", model.classes},
                         {"size", model.size},
                         {"min_score", model.min_score},
                         {"licence", model.licence}};
  for (const auto& fact : facts.items()) {
    onnx::StringStringEntryProto& entry = *file.add_metadata_props();
    entry.set_key(fact.key());
    entry.set_value(lyco::to_text(fact.value()));
  }
  lyco::exported::write_graph(model, *file.mutable_graph());
  bytes = file.SerializeAsString();
}

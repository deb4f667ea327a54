#include "lyco/onnx/value.h"

#include <fmt/format.h>
#include <onnx.pb.h>

namespace lyco::exported {
namespace {

template <typename Number>
Value add_constant(onnx::GraphProto* graph, Type type, const Integers& shape,
                   const std::vector<Number>& values) {
  onnx::TensorProto& tensor = *graph->add_initializer();
  tensor.set_name(fmt::format("constant{}", graph->initializer_size()));
  tensor.set_data_type(type);
  tensor.mutable_dims()->Assign(shape.begin(), shape.end());
  tensor.mutable_raw_data()->assign(reinterpret_cast<const char*>(values.data()),
                                    values.size() * sizeof(Number));
  return {graph, tensor.name()};
}

void set(onnx::AttributeProto& attribute, const Attributes::mapped_type& value) {
  using Kind = onnx::AttributeProto;
  constexpr std::array kKinds{Kind::INT, Kind::FLOAT, Kind::STRING, Kind::INTS};
  attribute.set_type(kKinds.at(value.index()));
  if (const auto* whole = std::get_if<int>(&value)) attribute.set_i(*whole);
  if (const auto* number = std::get_if<double>(&value))
    attribute.set_f(static_cast<float>(*number));
  if (const auto* text = std::get_if<std::string>(&value)) attribute.set_s(*text);
  if (const auto* list = std::get_if<Integers>(&value))
    attribute.mutable_ints()->Assign(list->begin(), list->end());
}

}  // namespace

Value Value::constant(const Tensor& tensor) const {
  return add_constant(graph, kFloat, tensor.shape, tensor.values);
}
Value Value::constant(const Tensor& tensor, const std::string& as) const {
  if (std::ranges::count(graph->initializer(), as, &onnx::TensorProto::name) == 0) {
    constant(tensor);
    graph->mutable_initializer()->rbegin()->set_name(as);
  }
  return {graph, as};
}

Value Value::constant(double number) const {
  return constant(Tensor{{}, {static_cast<float>(number)}});
}
Value Value::integers(const Integers& list) const {
  return add_constant(graph, kInteger, {std::ssize(list)}, list);
}
Value Value::integer(std::int64_t number) const {
  return add_constant(graph, kInteger, {}, Integers{number});
}

Value Value::then(const std::string& operation, const std::vector<Value>& others,
                  const Attributes& attributes) const {
  onnx::NodeProto& node = *graph->add_node();
  node.set_op_type(operation);
  node.set_name(fmt::format("{}{}", operation, graph->node_size()));
  node.add_output(node.name());
  node.add_input(name);
  for (const Value& other : others) node.add_input(other.name);
  for (const auto& [key, value] : attributes) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(key);
    set(attribute, value);
  }
  return {graph, node.name()};
}

Value Value::second() const {
  onnx::NodeProto& node = *std::ranges::find(*graph->mutable_node(), name, &onnx::NodeProto::name);
  node.add_output(name + ".second");
  return {graph, node.output(1)};
}

Value Value::count_along(int axis) const {
  return integer(0).then("Range", {then("Shape").rows(integer(axis)), integer(1)});
}

}  // namespace lyco::exported

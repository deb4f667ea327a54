#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "lyco/core/tensor.h"

namespace onnx {
class GraphProto;
}

// Writes an ONNX graph as arithmetic is written: each operation on Values adds a node.

namespace lyco::exported {

using Integers = std::vector<std::int64_t>;
using Attributes = std::map<std::string, std::variant<int, double, std::string, Integers>>;

/// As ONNX numbers them.
enum Type : std::uint8_t { kFloat = 1, kByte = 2, kInteger = 7 };

/// A tensor of the graph.
struct Value {
  onnx::GraphProto* graph = nullptr;
  std::string name;  ///< Empty for an optional input that is left out.

  /// Constants in the same graph.
  Value constant(const Tensor& tensor) const;
  /// Stored once, however often it is asked for.
  Value constant(const Tensor& tensor, const std::string& as) const;
  Value constant(double number) const;
  Value integers(const Integers& list) const;
  Value integer(std::int64_t number) const;

  Value then(const std::string& operation, const std::vector<Value>& others = {},
             const Attributes& attributes = {}) const;
  /// The second output of the operation that gave this.
  Value second() const;

  Value as(Type type) const { return then("Cast", {}, {{"to", type}}); }
  Value reshape(const Integers& shape) const { return then("Reshape", {integers(shape)}); }
  Value transpose(const Integers& order) const { return then("Transpose", {}, {{"perm", order}}); }
  Value unsqueeze(const Integers& axes) const { return then("Unsqueeze", {integers(axes)}); }
  Value slice(int axis, int begin, int end) const {
    return then("Slice", {integers({begin}), integers({end}), integers({axis})});
  }
  /// Along the first axis.
  Value rows(const Value& numbers) const { return then("Gather", {numbers}); }
  Value sum(const Integers& axes) const {
    return then("ReduceSum", {integers(axes)}, {{"keepdims", 0}});
  }
  Value max(const Integers& axes) const {
    return then("ReduceMax", {}, {{"axes", axes}, {"keepdims", 0}});
  }
  Value min(const Integers& axes) const {
    return then("ReduceMin", {}, {{"axes", axes}, {"keepdims", 0}});
  }
  Value join(const Value& other, int axis) const {
    return then("Concat", {other}, {{"axis", axis}});
  }
  /// Of a list of truth values: the numbers of those that hold.
  Value which() const { return then("NonZero").reshape({-1}); }
  /// 0, 1, ... along an axis.
  Value count_along(int axis) const;
};

inline Value lift(const Value& /*beside*/, const Value& value) { return value; }
inline Value lift(const Value& beside, double number) { return beside.constant(number); }

Value operator+(const Value& a, const auto& b) { return a.then("Add", {lift(a, b)}); }
Value operator-(const Value& a, const auto& b) { return a.then("Sub", {lift(a, b)}); }
Value operator*(const Value& a, const auto& b) { return a.then("Mul", {lift(a, b)}); }
Value operator/(const Value& a, const auto& b) { return a.then("Div", {lift(a, b)}); }
Value operator>(const Value& a, const auto& b) { return a.then("Greater", {lift(a, b)}); }
Value operator<(const Value& a, const auto& b) { return a.then("Less", {lift(a, b)}); }
Value operator>=(const Value& a, const auto& b) { return a.then("GreaterOrEqual", {lift(a, b)}); }
Value operator&(const Value& a, const auto& b) { return a.then("And", {b}); }
Value operator|(const Value& a, const auto& b) { return a.then("Or", {b}); }
Value larger(const Value& a, const auto& b) { return a.then("Max", {lift(a, b)}); }
Value smaller(const Value& a, const auto& b) { return a.then("Min", {lift(a, b)}); }
Value choose(const Value& test, const auto& yes, const auto& no) {
  return test.then("Where", {lift(test, yes), lift(test, no)});
}

}  // namespace lyco::exported

#include "lyco/core/field.h"

#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "lyco/core/error.h"

namespace lyco {
namespace {

template <typename T>
Setting setting_of(const T* member) {
  if constexpr (std::is_same_v<T, bool>) {
    return *member;
  } else if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<double>(*member);
  } else {
    return member->empty() ? Setting() : *member;
  }
}

template <typename T>
Setting setting_of(const std::optional<T>* member) {
  return *member ? setting_of(&**member) : Setting();
}

Setting setting_of(std::span<double> member) { return std::vector(member.begin(), member.end()); }

class Assignment {
 public:
  Assignment(const Field& field, const Setting& value) : field_(&field), value_(&value) {}

  void operator()(bool* member) const { *member = as<bool>("true or false"); }
  void operator()(double* member) const { *member = within_limits(as<double>("a number")); }

  void operator()(int* member) const {
    const double number = within_limits(as<double>("a number"));
    if (number != std::floor(number)) refuse("a whole number");
    *member = static_cast<int>(number);
  }

  void operator()(std::string* member) const {
    const std::string text = is_unset() ? "" : as<std::string>("a text, in quotes");
    if (!field_->choices.empty() && std::ranges::count(field_->choices, text) == 0)
      refuse(fmt::format("one of {}", fmt::join(field_->choices, ", ")));
    *member = text;
  }

  void operator()(std::span<double> member) const {
    const std::string wanted = fmt::format("[{}]", field_->placeholder);
    const auto& numbers = as<std::vector<double>>(wanted);
    if (numbers.size() != member.size()) refuse(wanted);
    std::ranges::transform(numbers, member.begin(), [&](double x) { return within_limits(x); });
  }

  void operator()(std::vector<std::string>* member) const {
    member->clear();
    if (!is_unset()) *member = as<std::vector<std::string>>("a list of names");
  }

  template <typename T>
  void operator()(std::optional<T>* member) const {
    member->reset();
    if (!is_unset()) (*this)(&member->emplace());
  }

 private:
  bool is_unset() const { return std::holds_alternative<std::monostate>(*value_); }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw UsageError("{} must be {}", field_->name, wanted);
  }

  template <typename T>
  const T& as(std::string_view wanted) const {
    if (const T* held = std::get_if<T>(value_)) return *held;
    const bool quoted = std::holds_alternative<std::string>(*value_);
    refuse(fmt::format("{}{}", wanted, quoted ? ", without quotes" : ""));
  }

  double within_limits(double number) const {
    const auto [low, high] = field_->limits;
    if (number >= low && number <= high) return number;
    // In the help, a placeholder is in capitals. In small letters it names a unit.
    const bool has_unit =
        field_->kind() == Field::Kind::kNumber && std::islower(*field_->placeholder) != 0;
    refuse(fmt::format("a number from {:g} to {:g}{}{}", low, high, has_unit ? ", in " : "",
                       has_unit ? field_->placeholder : ""));
  }

  const Field* field_;
  const Setting* value_;
};

}  // namespace

Field::Kind Field::kind() const {
  using enum Kind;
  constexpr std::array kOfMember{kFlag, kInteger, kInteger, kNumber, kNumber,
                                 kText, kText,    kNumbers, kTexts};
  return kOfMember.at(member.index());
}

Setting Field::get() const {
  return std::visit([](auto held) { return setting_of(held); }, member);
}

void Field::set(const Setting& value) const { std::visit(Assignment(*this, value), member); }

}  // namespace lyco

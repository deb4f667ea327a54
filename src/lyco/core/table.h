#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lyco/core/date.h"

// A table of results. Each column is declared once, by a function from a line's number to its cell;
// CSV, workbooks, pages, the terminal and Python all read that.

namespace lyco {

/// Unknown, a text, a number or a date. Yes and no are 1 and 0.
using Cell = std::variant<std::monostate, std::string, double, Date>;

double round_to(double number, int decimals);

inline Cell to_cell(Cell cell) { return cell; }
Cell to_cell(std::integral auto number) { return static_cast<double>(number); }
inline Cell to_cell(double number) { return number; }
/// With the digits that the float stands for: 0.1, and not 0.10000000149.
Cell to_cell(float number);

template <typename T>
Cell to_cell(const std::optional<T>& value) {
  return value ? to_cell(*value) : Cell();
}

struct Column {
  enum class Type : std::uint8_t { kAny, kName, kInteger, kNumber, kFlag };

  std::string name;
  Type type = Type::kAny;
  std::function<Cell(std::size_t)> cell;
  std::optional<int> decimals;

  /// The cell as files have it: rounded, and unknown in place of an empty name.
  Cell written(std::size_t line) const;
};

/// Its columns may refer to the results that it was made from, which must then outlive it.
struct Table {
  std::string name;
  std::size_t size = 0;
  std::vector<Column> columns;

  /// `value(line)` is a text, a number, a flag, a date or a Cell, or an optional one.
  template <typename Value>
  Table& add(std::string column, Value value, std::optional<int> decimals = {}) {
    using T = std::decay_t<decltype(value(0))>;
    columns.push_back(
        {std::move(column), type_of<T>(),
         [value = std::move(value)](std::size_t line) { return to_cell(value(line)); }, decimals});
    return *this;
  }

  /// Null if there is none of that name.
  const Column* find(std::string_view column) const;

 private:
  template <typename T>
  static Column::Type type_of() {
    using enum Column::Type;
    const auto holds = []<typename... Ts>(Ts...) {
      return ((std::is_same_v<T, Ts> || std::is_same_v<T, std::optional<Ts>>) || ...);
    };
    if (holds(true)) return kFlag;
    if (std::is_integral_v<T>) return kInteger;
    if (holds(0, 0.0, 0.0F)) return kNumber;
    return std::is_convertible_v<T, std::string> ? kName : kAny;
  }
};

/// Declares the columns of a table that has a line for each of `lines`.
template <typename Line>
class TableOf : public Table {
 public:
  /// It keeps lines that are moved in, and refers to others.
  TableOf(std::string name, const std::vector<Line>& lines)
      : Table{std::move(name), lines.size()}, lines_(std::shared_ptr<void>(), &lines) {}
  TableOf(std::string name, std::vector<Line>&& lines)
      : Table{std::move(name), lines.size()},
        lines_(std::make_shared<std::vector<Line>>(std::move(lines))) {}

  /// `value` is a member of Line, or a function of one.
  template <typename Value>
  TableOf& with(std::string column, Value value, std::optional<int> decimals = {}) {
    add(
        std::move(column),
        [lines = lines_, value = std::move(value)](std::size_t i) {
          return std::invoke(value, (*lines)[i]);
        },
        decimals);
    return *this;
  }

 private:
  std::shared_ptr<const std::vector<Line>> lines_;
};

}  // namespace lyco

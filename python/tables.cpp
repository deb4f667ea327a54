#include "tables.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <functional>
#include <limits>

namespace lyco::python {
namespace {

namespace nb = nanobind;

/// An array that owns `values`.
template <typename Element, typename Stored>
nb::object to_array(std::vector<Stored> values, std::initializer_list<std::size_t> shape) {
  auto* kept = new std::vector<Stored>(std::move(values));
  const nb::capsule owner(
      kept, [](void* held) noexcept { delete static_cast<std::vector<Stored>*>(held); });
  return nb::cast(nb::ndarray<nb::numpy, Element>(kept->data(), shape, owner));
}

/// Numbers give an array, with NaN for what is unknown. All else gives a list, with None.
template <typename Row>
nb::object column(const std::vector<Row>& rows, const auto& field) {
  using Cell = std::decay_t<std::invoke_result_t<decltype(field), const Row&>>;
  if constexpr (std::is_same_v<Cell, std::optional<double>>) {
    return column(rows, [&](const Row& row) {
      return std::invoke(field, row).value_or(std::numeric_limits<double>::quiet_NaN());
    });
  } else if constexpr (std::is_arithmetic_v<Cell>) {
    using Wide = std::conditional_t<std::is_integral_v<Cell>, std::int64_t, double>;
    std::vector<Wide> values;
    values.reserve(rows.size() + 1);  // An empty array needs an address too.
    for (const Row& row : rows) values.push_back(std::invoke(field, row));
    return to_array<Wide>(std::move(values), {rows.size()});
  } else {
    nb::list values;
    for (const Row& row : rows) values.append(std::invoke(field, row));
    return values;
  }
}

}  // namespace

nb::dict table_of(std::vector<api::Fruit> fruit) {
  using api::Fruit;
  nb::dict table;
  table["score"] = column(fruit, &Fruit::score);
  table["class"] = column(fruit, &Fruit::class_name);
  table["ripe"] = column(fruit, &Fruit::ripe);
  table["red_fraction"] = column(fruit, &Fruit::red_fraction);
  table["x"] = column(fruit, &Fruit::x);
  table["y"] = column(fruit, &Fruit::y);
  table["width"] = column(fruit, &Fruit::width);
  table["height"] = column(fruit, &Fruit::height);
  table["area_px"] = column(fruit, &Fruit::area_px);
  table["foreground"] = column(fruit, &Fruit::foreground);
  table["depth_mm"] = column(fruit, &Fruit::depth_mm);
  table["diameter_mm"] = column(fruit, &Fruit::diameter_mm);
  for (std::size_t axis = 0; const char* name : {"centre_x_mm", "centre_y_mm", "centre_z_mm"}) {
    table[name] = column(fruit, [axis](const Fruit& one) {
      return one.centre_mm ? std::optional(one.centre_mm->at(axis)) : std::nullopt;
    });
    ++axis;
  }
  nb::list masks;
  for (Fruit& one : fruit) {
    masks.append(to_array<bool>(std::move(one.mask), {static_cast<std::size_t>(one.height),
                                                      static_cast<std::size_t>(one.width)}));
  }
  table["mask"] = masks;
  return table;
}

nb::dict table_of(const std::vector<api::CountedFruit>& fruit) {
  using api::CountedFruit;
  nb::dict table;
  table["row"] = column(fruit, &CountedFruit::row);
  table["side"] = column(fruit, &CountedFruit::side);
  table["x_mm"] = column(fruit, &CountedFruit::x_mm);
  table["y_mm"] = column(fruit, &CountedFruit::y_mm);
  table["z_mm"] = column(fruit, &CountedFruit::z_mm);
  table["diameter_mm"] = column(fruit, &CountedFruit::diameter_mm);
  table["weight_g"] = column(fruit, &CountedFruit::weight_g);
  table["class"] = column(fruit, &CountedFruit::class_name);
  table["ripe"] = column(fruit, &CountedFruit::ripe);
  table["views"] = column(fruit, &CountedFruit::views);
  return table;
}

}  // namespace lyco::python

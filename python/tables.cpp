#include "tables.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <cmath>
#include <opencv2/core.hpp>

#include "lyco/report/detection_tables.h"

namespace lyco::python {
namespace {

namespace nb = nanobind;

/// An array that owns `values`.
template <typename Element, typename Stored>
nb::object to_array(std::vector<Stored> values, std::initializer_list<std::size_t> shape) {
  values.reserve(1);  // An empty array needs an address too.
  auto* kept = new std::vector<Stored>(std::move(values));
  const nb::capsule owner(
      kept, [](void* held) noexcept { delete static_cast<std::vector<Stored>*>(held); });
  return nb::cast(nb::ndarray<nb::numpy, Element>(kept->data(), shape, owner));
}

template <typename Number>
nb::object numbers_of(const Column& column, std::size_t size) {
  std::vector<Number> numbers(size);
  for (std::size_t i = 0; i < size; ++i) {
    const Cell cell = column.cell(i);
    numbers[i] = static_cast<Number>(std::holds_alternative<double>(cell) ? std::get<double>(cell)
                                                                          : std::nan(""));
  }
  return to_array<Number>(std::move(numbers), {size});
}

nb::object object_of(const Cell& cell, Column::Type type) {
  if (const auto* text = std::get_if<std::string>(&cell)) return nb::cast(*text);
  if (const auto* date = std::get_if<Date>(&cell)) return nb::cast(format_date(*date));
  const auto* number = std::get_if<double>(&cell);
  if (number == nullptr) return nb::none();
  return type == Column::Type::kFlag ? nb::cast(*number != 0) : nb::cast(*number);
}

nb::object values_of(const Column& column, std::size_t size) {
  if (column.type == Column::Type::kInteger) return numbers_of<std::int64_t>(column, size);
  if (column.type == Column::Type::kNumber) return numbers_of<double>(column, size);
  nb::list values;
  for (std::size_t i = 0; i < size; ++i) values.append(object_of(column.cell(i), column.type));
  return values;
}

}  // namespace

nb::dict to_python(const Table& table) {
  nb::dict columns;
  for (const Column& column : table.columns)
    columns[column.name.c_str()] = values_of(column, table.size);
  return columns;
}

nb::dict to_python(const std::vector<Detection>& detections,
                   const std::vector<FruitClass>& classes) {
  nb::dict columns = to_python(detection_table(detections, classes));
  columns.update(to_python(centre_table(detections)));
  nb::list masks;
  for (const Detection& detection : detections) {
    const cv::Size size = detection.mask.bounds().size();
    std::vector<std::uint8_t> flags(size.area());
    cv::min(detection.mask.patch(), 1, cv::Mat(size, CV_8U, flags.data()));
    masks.append(to_array<bool>(std::move(flags), {static_cast<std::size_t>(size.height),
                                                   static_cast<std::size_t>(size.width)}));
  }
  columns["mask"] = masks;
  return columns;
}

}  // namespace lyco::python

#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "lyco/core/detection.h"
#include "lyco/core/table.h"

namespace lyco::python {

/// A dictionary of columns. Numbers give an array, with NaN for what is unknown; all else gives a
/// list, with None.
nanobind::dict to_python(const Table& table);

/// The columns of detections.csv, with the centres and the masks.
nanobind::dict to_python(const std::vector<Detection>& detections,
                         const std::vector<FruitClass>& classes);

}  // namespace lyco::python

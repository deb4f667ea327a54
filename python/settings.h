#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "lyco/core/field.h"

namespace lyco::python {

nanobind::object to_python(const Field& field);

/// A value of the wrong type is a TypeError, and one past the field's limits a ValueError.
void assign(const Field& field, nanobind::handle value);

/// Gives each keyword to the field of its name, in one of the lists.
void assign_all(const nanobind::kwargs& keywords, const std::vector<std::vector<Field>>& lists);

}  // namespace lyco::python

#pragma once

#include <lyco/lyco.h>
#include <nanobind/nanobind.h>

// Results as dictionaries of columns, which pandas takes as they are. See lyco/tables.py.

namespace lyco::python {

nanobind::dict table_of(std::vector<api::Fruit> fruit);
nanobind::dict table_of(const std::vector<api::CountedFruit>& fruit);

}  // namespace lyco::python

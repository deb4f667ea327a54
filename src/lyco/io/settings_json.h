#pragma once

#include <vector>

#include "lyco/core/field.h"
#include "lyco/io/json.h"

namespace lyco {

/// An object with a key for each field.
Json json_of(const std::vector<Field>& fields);

/// Sets each field that `object` has a key for.
void set_fields(const std::vector<Field>& fields, const Json& object);

template <typename Settings>
Json settings_json(Settings settings) {
  return json_of(fields_of(settings));
}

template <typename Settings>
Settings settings_from(const Json& object) {
  Settings settings;
  set_fields(fields_of(settings), object);
  return settings;
}

}  // namespace lyco

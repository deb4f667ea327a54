#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "lyco/core/detection.h"

// JSON that lyco writes, and reads back. Users' label files go through json_reader.h.

/// What is not known is null.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(auto& json, const std::optional<T>& value) {
    json = nullptr;
    if (value) json = *value;
  }
  static void from_json(const auto& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.template get<T>());
  }
};

namespace lyco {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FruitClass, name, ripe)

/// Bytes that are not UTF-8, as in a file name from an old system, become U+FFFD.
std::string to_text(const Json& json, int indent = -1);

/// For the JSON inside a model or checkpoint. Every number that it lets through converts safely to
/// an int or a float.
Json parse_metadata(std::string_view text);

}  // namespace lyco

#include "lyco/io/json_reader.h"

#include <nlohmann/json.hpp>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/files.h"

namespace lyco {
namespace {

/// simdjson does not say where a syntax error is; nlohmann's slower parser does.
std::string describe_error(const std::string& text, simdjson::error_code code) {
  if (code == simdjson::DEPTH_ERROR) {
    return fmt::format("it is nested deeper than the limit of {} levels", kMaxNesting);
  }
  if (code == simdjson::EMPTY) return "it is empty";
  try {
    const auto keep_nothing = [](int depth, auto /*event*/, auto& /*value*/) {
      if (depth > kMaxNesting) throw Error("is nested too deeply");
      return false;
    };
    std::ignore = nlohmann::json::parse(text, keep_nothing);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    return std::string(message.substr(message.find("] ") + 2, 200));
  }
  return simdjson::error_message(code);
}

[[noreturn]] void refuse(JsonValue value, std::string_view what, std::string_view wanted) {
  throw Error("\"{}\" should be {}, not {:.40}", what, wanted, simdjson::minify(value));
}

}  // namespace

JsonDocument::JsonDocument(const std::string& text) {
  simdjson::dom::parser parser;
  simdjson::error_code code = parser.allocate(text.size(), kMaxNesting + 1);
  if (code == simdjson::SUCCESS) code = parser.parse_into_document(document_, text).error();
  if (code != simdjson::SUCCESS) throw Error("is not valid JSON: {}", describe_error(text, code));
}

std::optional<JsonValue> find_field(JsonValue object, std::string_view key) {
  JsonValue value;
  if (object[key].get(value) != simdjson::SUCCESS || value.is_null()) return std::nullopt;
  return value;
}

JsonValue field(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> value = find_field(object, key);
  if (!value) throw Error("\"{}\" is missing", key);
  return *value;
}

double as_number(JsonValue value, std::string_view what) {
  if (value.is_number()) return value.get_double().value_unsafe();
  if (value.is_bool()) return value.get_bool().value_unsafe() ? 1 : 0;
  if (value.is_string()) {
    if (const auto number = parse_number(value.get_string().value_unsafe())) return *number;
  }
  refuse(value, what, "a number");
}

std::string as_text(JsonValue value, std::string_view what) {
  if (value.is_string()) return std::string(value.get_string().value_unsafe());
  if (value.is_int64()) return std::to_string(value.get_int64().value_unsafe());
  if (value.is_uint64()) return std::to_string(value.get_uint64().value_unsafe());
  if (value.is_number()) return fmt::format("{}", value.get_double().value_unsafe());
  refuse(value, what, "text or a number");
}

simdjson::dom::array as_list(JsonValue value, std::string_view what) {
  if (!value.is_array()) refuse(value, what, "a list");
  return value.get_array().value_unsafe();
}

std::string text_field(JsonValue object, std::string_view key) {
  return as_text(field(object, key), key);
}

simdjson::dom::array list_field(JsonValue object, std::string_view key) {
  return as_list(field(object, key), key);
}

std::optional<double> optional_number(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> value = find_field(object, key);
  return value ? std::optional(as_number(*value, key)) : std::nullopt;
}

std::string optional_text(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> value = find_field(object, key);
  return value ? as_text(*value, key) : "";
}

}  // namespace lyco

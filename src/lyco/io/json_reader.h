#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>

// Reads users' JSON with simdjson, and turns a value of the wrong kind into a message.

namespace lyco {

using JsonValue = simdjson::dom::element;

/// Owns the values that `root` leads to.
class JsonDocument {
 public:
  /// A syntax error is reported with its line and column.
  explicit JsonDocument(const std::string& text);
  JsonValue root() const { return document_.root(); }

 private:
  simdjson::dom::document document_;
};

/// Nothing where `object` is no object, lacks the key or has null there.
std::optional<JsonValue> find_field(JsonValue object, std::string_view key);
JsonValue field(JsonValue object, std::string_view key);

/// `what` names the value in a message. Numbers and text stand in for each other, as tools that
/// passed through a spreadsheet write them.
double as_number(JsonValue value, std::string_view what);
std::string as_text(JsonValue value, std::string_view what);
simdjson::dom::array as_list(JsonValue value, std::string_view what);

std::string text_field(JsonValue object, std::string_view key);
simdjson::dom::array list_field(JsonValue object, std::string_view key);
std::optional<double> optional_number(JsonValue object, std::string_view key);
/// Empty where the field is absent.
std::string optional_text(JsonValue object, std::string_view key);

}  // namespace lyco

#include "lyco/io/json.h"

#include <cmath>

#include "lyco/core/error.h"
#include "lyco/io/files.h"
#include "lyco/io/utf8.h"

namespace lyco {

namespace {

Json with_escaped_texts(const Json& json) {
  if (json.is_string()) return escape_bad_utf8(json.get_ref<const std::string&>());
  if (!json.is_structured()) return json;
  Json copy(json.type());
  for (const auto& [key, value] : json.items())
    (json.is_array() ? copy.emplace_back() : copy[escape_bad_utf8(key)]) =
        with_escaped_texts(value);
  return copy;
}

}  // namespace

std::string to_text(const Json& json, int indent) {
  try {
    return escape_bad_utf8(json.dump(indent));
  } catch (const Json::type_error&) {  // A text in it is not UTF-8.
    return with_escaped_texts(json).dump(indent);
  }
}

Json parse_metadata(std::string_view text) {
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, const Json& value) {
    if (depth > kMaxNesting || (value.is_number_float() && std::abs(value.get<double>()) > 1e9)) {
      throw Error("its metadata is nested too deeply or has a number out of range");
    }
    return true;
  });
}

}  // namespace lyco

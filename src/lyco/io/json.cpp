#include "lyco/io/json.h"

#include <cmath>

#include "lyco/core/error.h"
#include "lyco/io/files.h"

namespace lyco {

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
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

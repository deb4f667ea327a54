#include "lyco/io/settings_json.h"

namespace lyco {
namespace {

struct AsJson {
  Json operator()(std::monostate /*unset*/) const { return nullptr; }
  Json operator()(const auto& value) const { return value; }
};

Setting setting_in(const Json& json, Field::Kind kind) {
  using enum Field::Kind;
  if (json.is_null()) return {};
  if (kind == kFlag) return json.get<bool>();
  if (kind == kText) return json.get<std::string>();
  if (kind == kNumbers) return json.get<std::vector<double>>();
  if (kind == kTexts) return json.get<std::vector<std::string>>();
  return json.get<double>();
}

}  // namespace

Json json_of(const std::vector<Field>& fields) {
  Json object;
  for (const Field& field : fields) {
    Json& value = object[field.name] = std::visit(AsJson(), field.get());
    if (field.kind() == Field::Kind::kInteger && !value.is_null()) value = value.get<int>();
  }
  return object;
}

void set_fields(const std::vector<Field>& fields, const Json& object) {
  for (const Field& field : fields) {
    if (!object.contains(field.name)) continue;
    const Setting value = setting_in(object.at(field.name), field.kind());
    if (value != field.get()) field.set(value);
  }
}

}  // namespace lyco

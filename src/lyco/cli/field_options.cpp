#include "lyco/cli/field_options.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/detect/options.h"

namespace lyco {
namespace {

std::string flag_of(const Field& field) {
  std::string flag = std::string("--") + field.name;
  std::ranges::replace(flag, '_', '-');
  return field.flag != nullptr ? field.flag : flag;
}

void assign(const Field& field, const Setting& value) {
  try {
    field.set(value);
  } catch (const UsageError& error) {
    // The message starts with the field's name, which the user knows as its flag.
    const std::string flag = flag_of(field);
    throw UsageError("{}{}", flag.substr(0, flag.find(',')),
                     error.what() + std::string_view(field.name).size());
  }
}

CLI::Option* add_option(CLI::App& command, const Field& field) {
  using enum Field::Kind;
  const std::string flag = flag_of(field);
  if (field.kind() == kFlag)
    return command.add_flag_callback(flag, [field] { field.set(true); }, field.help);
  if (field.kind() == kTexts) {
    return command
        .add_option_function<std::vector<std::string>>(
            flag, [field](const auto& texts) { field.set(texts); }, field.help)
        ->delimiter(',')
        ->allow_extra_args(false);
  }
  const auto take = [field](const std::string& text) {
    assign(field, field.kind() == kText
                      ? Setting(text.empty() && field.bare != nullptr ? field.bare : text)
                      : parse_number(text).value_or(std::nan("")));
  };
  CLI::Option* option = command.add_option_function<std::string>(flag, take, field.help);
  return field.bare != nullptr ? option->expected(0, 1) : option;
}

}  // namespace

void add_options(CLI::App& command, const std::vector<Field>& fields) {
  for (const Field& field : fields) {
    if (*field.help == '\0') continue;
    CLI::Option* option = add_option(command, field);
    option->type_name(field.choices.empty() ? field.placeholder
                                            : fmt::to_string(fmt::join(field.choices, "|")));
    const Setting preset = field.get();
    if (const auto* text = std::get_if<std::string>(&preset))
      option->default_str(field.bare == nullptr ? *text : "");
    if (const auto* number = std::get_if<double>(&preset))
      option->default_str(fmt::to_string(*number));
  }
}

void add_detector_options(CLI::App& command, DetectorOptions& options) {
  add_options(command, fields_of(options));
  command.get_option("--detections")
      ->excludes("--model", "--size", "--tiles", "--max-detections", "--precision", "--device");
}

}  // namespace lyco

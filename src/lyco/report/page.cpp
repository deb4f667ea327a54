#include "lyco/report/page.h"

#include <inja/inja.hpp>

#include "lyco/core/version.h"
#include "lyco/io/utf8.h"
#include "lyco/report/colours.h"
#include "lyco/report/templates.h"

namespace lyco {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(TextTable, title, header, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Page::Headline, value, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Page::Key, label, colour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Page::Picture, caption, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Page::Gallery, title, keys, pictures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Page, title, subtitle, headlines, warnings,
                                                  charts, tables, gallery)

Json page_json(const Page& page) { return page; }

Json lines_json(const Table& table) {
  Json lines(table.size, Json::object());
  for (const Column& column : table.columns) {
    for (std::size_t i = 0; i < table.size; ++i) {
      const Cell cell = column.written(i);
      Json& value = lines[i][column.name];
      if (const auto* text = std::get_if<std::string>(&cell)) value = *text;
      if (const auto* number = std::get_if<double>(&cell)) value = *number;
      if (const auto* date = std::get_if<Date>(&cell)) value = format_date(*date);
    }
  }
  return lines;
}

std::string render_page(const std::string& template_name, const Page& page, Json extra) {
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_trim_blocks(true);
  environment.set_search_included_templates_in_files(false);
  environment.set_throw_at_missing_includes(true);
  environment.set_include_callback(
      [&](const std::filesystem::path& /*folder*/, const std::string& name) {
        return environment.parse(kTemplates.at(name));
      });
  extra.update({{"page", page}, {"version", kVersion}, {"colours", colour_variables()}});
  return escape_bad_utf8(environment.render(kTemplates.at(template_name), extra));
}

}  // namespace lyco

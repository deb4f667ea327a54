#include "lyco/io/table/workbook.h"

#include <zip.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "lyco/core/error.h"
#include "lyco/io/table/workbook_reader.h"
#include "lyco/io/utf8.h"

// The least of Office Open XML (ECMA-376) that gives typed cells, a bold header that stays in
// view, and filters.

namespace lyco {
namespace {

constexpr std::string_view kSchemas = "http://schemas.openxmlformats.org";
constexpr std::string_view kPartType =
    "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// Places in `kStyles`' cellXfs.
enum class Style : std::uint8_t { kNumber, kText, kDate, kHeader };
constexpr std::string_view kStyles = R"(
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4"><xf/><xf numFmtId="49" applyNumberFormat="1"/>
<xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="49" fontId="1" applyFont="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)";

/// A, B, ... Z, AA.
std::string column_letters(std::size_t column) {
  return (column < 26 ? "" : column_letters(column / 26 - 1)) +
         static_cast<char>('A' + column % 26);
}

/// XML cannot hold control characters, so the format spells them _x0001_.
std::string spell_controls(std::string_view text) {
  std::string spelt;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    const std::string_view next = text.substr(i, 7);
    const bool looks_spelt = next.starts_with("_x") && next.ends_with('_') &&
                             next.find_first_not_of("0123456789ABCDEFabcdef", 2) == 6;
    const bool is_control = c < ' ' && c != '\t' && c != '\n';
    spelt += looks_spelt || is_control ? fmt::format("_x{:04X}_", c) : std::string(1, text[i]);
  }
  return spelt;
}

class SheetXml : pugi::xml_writer {
 public:
  void add_line(const std::vector<Cell>& values, Style text_style) {
    pugi::xml_node line = scratch_.append_child("row");
    line.append_attribute("r") = ++lines_;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == Cell() || values[i] == Cell("")) continue;
      pugi::xml_node cell = line.append_child("c");
      cell.append_attribute("r") = fmt::format("{}{}", column_letters(i), lines_).c_str();
      fill(cell, values[i], text_style);
    }
    line.print(*this, "", pugi::format_raw);
    scratch_.remove_child(line);
  }

  std::string text;

 private:
  static void fill(pugi::xml_node cell, const Cell& value, Style text_style) {
    if (const auto* words = std::get_if<std::string>(&value)) {
      cell.append_attribute("s") = static_cast<int>(text_style);
      cell.append_attribute("t") = "inlineStr";
      cell.append_child("is").append_child("t").text() =
          spell_controls(escape_bad_utf8(*words)).c_str();
    } else if (const auto* date = std::get_if<Date>(&value)) {
      cell.append_attribute("s") = static_cast<int>(Style::kDate);
      cell.append_child("v").text() = date->days + kSerialOf1970;
    } else {
      cell.append_child("v").text() = fmt::to_string(std::get<double>(value)).c_str();
    }
  }

  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }

  pugi::xml_document scratch_;  ///< Holds one line at a time.
  int lines_ = 0;
};

std::string sheet_part(const Table& table) {
  SheetXml xml;
  xml.text = fmt::format(
      R"(<worksheet xmlns="{}/spreadsheetml/2006/main"><sheetViews><sheetView workbookViewId="0">)"
      R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>)"
      "</sheetView></sheetViews><cols>",
      kSchemas);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    xml.text += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", i + 1,
                            std::clamp<std::size_t>(table.columns[i].name.size() + 4, 12, 40));
  }
  xml.text += "</cols><sheetData>";
  std::vector<Cell> cells(table.columns.size());
  std::ranges::transform(table.columns, cells.begin(), &Column::name);
  xml.add_line(cells, Style::kHeader);
  for (std::size_t i = 0; i < table.size; ++i) {
    std::ranges::transform(table.columns, cells.begin(),
                           [i](const Column& column) { return column.written(i); });
    xml.add_line(cells, Style::kText);
  }
  xml.text += fmt::format(R"(</sheetData><autoFilter ref="A1:{}{}"/></worksheet>)",
                          column_letters(table.columns.size() - 1), table.size + 1);
  return std::move(xml.text);
}

std::map<std::string, std::string> workbook_parts(const std::vector<Table>& tables) {
  const auto link = [](const std::string& kind, const std::string& part) {
    return fmt::format(
        R"(<Relationship Id="{}" Type="{}/officeDocument/2006/relationships/{}" Target="/xl/{}.xml"/>)",
        fs::path(part).filename().string(), kSchemas, kind, part);
  };
  const auto type = [](const std::string& kind, const std::string& part) {
    return fmt::format(R"(<Override PartName="/xl/{}.xml" ContentType="{}.{}+xml"/>)", part,
                       kPartType, kind);
  };
  const auto root = [](const char* name, const char* schema, std::string_view content) {
    return fmt::format(R"(<{0} xmlns="{1}/{2}">{3}</{0}>)", name, kSchemas, schema, content);
  };

  std::map<std::string, std::string> parts;
  std::string links = link("styles", "styles");
  std::string types =
      R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
      R"(<Default Extension="xml" ContentType="application/xml"/>)" +
      type("sheet.main", "workbook") + type("styles", "styles");
  std::string sheets;
  std::string filters;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const std::string part = fmt::format("worksheets/sheet{}", i + 1);
    parts["xl/" + part + ".xml"] = sheet_part(tables[i]);
    links += link("worksheet", part);
    types += type("worksheet", part);
    sheets +=
        fmt::format(R"(<sheet name="{0}" sheetId="{1}" r:id="sheet{1}"/>)", tables[i].name, i + 1);
    filters += fmt::format(
        R"(<definedName name="_xlnm._FilterDatabase" localSheetId="{}" hidden="1">'{}'!$A$1:${}${}</definedName>)",
        i, tables[i].name, column_letters(tables[i].columns.size() - 1), tables[i].size + 1);
  }
  parts["[Content_Types].xml"] = root("Types", "package/2006/content-types", types);
  parts["_rels/.rels"] =
      root("Relationships", "package/2006/relationships", link("officeDocument", "workbook"));
  parts["xl/_rels/workbook.xml.rels"] = root("Relationships", "package/2006/relationships", links);
  parts["xl/styles.xml"] = root("styleSheet", "spreadsheetml/2006/main", kStyles);
  parts["xl/workbook.xml"] = fmt::format(
      R"(<workbook xmlns="{0}/spreadsheetml/2006/main" xmlns:r="{0}/officeDocument/2006/relationships">)"
      "<bookViews><workbookView/></bookViews><sheets>{1}</sheets>"
      "<definedNames>{2}</definedNames></workbook>",
      kSchemas, sheets, filters);
  return parts;
}

}  // namespace

void write_workbook(const fs::path& path, const std::vector<Table>& tables) {
  write_zip(path, workbook_parts(tables));
}

void write_zip(const fs::path& path, const std::map<std::string, std::string>& parts) {
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
  const auto require = [&](bool done) {
    if (done) return;
    throw Error("{}: cannot be written: {}", path.string(),
                archive ? zip_strerror(archive.get()) : "it cannot be opened");
  };
  require(archive != nullptr);
  for (const auto& [name, text] : parts) {
    zip_source_t* source = zip_source_buffer(archive.get(), text.data(), text.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), name.c_str(), source, 0);
    require(index >= 0);
    zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, /*level=*/3);
    // 1980-01-01, so that the same results give the same bytes.
    zip_file_set_dostime(archive.get(), index, 0, (1U << 5U) | 1U, 0);
  }
  require(zip_close(archive.get()) == 0);
  std::ignore = archive.release();
}

}  // namespace lyco

#include "lyco/io/table/workbook_reader.h"

#include <simdjson.h>
#include <zip.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <pugixml.hpp>

#include "lyco/core/date.h"
#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/table/csv_reader.h"

// Office Open XML (ECMA-376): a zip file of XML parts, which name each other in "relationships".

namespace lyco {
namespace {

/// Excel for the Mac used to count days from 1904.
constexpr int kDaysFrom1900To1904 = 1462;
constexpr double kSerialOfYear10000 = 2'958'466;
/// What a cell counts as, apart from its text.
constexpr std::size_t kBytesOfCell = 16;

[[noreturn]] void refuse_workbook() {
  throw Error(
      "is not an xlsx workbook, or is damaged or has a password; save it again as \"Excel "
      "Workbook\" or as \"CSV UTF-8\"");
}

/// Adds up bytes, and refuses more than the limit.
class UnpackedBytes {
 public:
  void add(std::uint64_t bytes) {
    if (bytes > left_) {
      throw Error("unpacks to more than {} MB; save the sheet that you need as \"CSV UTF-8\"",
                  kMaxWorkbookBytes >> 20U);
    }
    left_ -= bytes;
  }

 private:
  std::uint64_t left_ = kMaxWorkbookBytes;
};

/// Some writers put a namespace's prefix before every name.
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

std::vector<pugi::xml_node> elements(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent) {
    if (local_name(child.name()) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node element(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child.name()) == name; });
}

class Package {
 public:
  struct Link {
    std::string type;  ///< Such as "worksheet".
    fs::path part;
  };
  /// By their ids.
  using Links = std::map<std::string, Link>;

  explicit Package(const fs::path& path) : bytes_(read_file(path)) {
    zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (archive_) return;
    zip_source_free(source);
    refuse_workbook();
  }

  pugi::xml_document part(const fs::path& name) {
    zip_stat_t stat;
    if (zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &stat) != 0) refuse_workbook();
    unpacked_.add(stat.size);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(archive_.get(), stat.index, 0), zip_fclose);
    // Asking for a byte more finds a part that is longer than it claims.
    std::string text(stat.size + 1, '\0');
    const auto size = static_cast<zip_int64_t>(stat.size);
    pugi::xml_document xml;
    if (!file || zip_fread(file.get(), text.data(), text.size()) != size ||
        zip_fread(file.get(), &text.back(), 1) != 0 ||
        !xml.load_buffer(text.data(), stat.size,
                         pugi::parse_default | pugi::parse_ws_pcdata_single)) {
      refuse_workbook();
    }
    return xml;
  }

  /// Those of the package itself have no `name`.
  Links links_of(const fs::path& name) {
    const fs::path folder = name.parent_path();
    const pugi::xml_document xml = part(folder / "_rels" / (name.filename().string() + ".rels"));
    Links links;
    for (const pugi::xml_node link : elements(xml.document_element(), "Relationship")) {
      links[link.attribute("Id").value()] = {
          fs::path(link.attribute("Type").value()).filename(),
          (folder / link.attribute("Target").value()).lexically_normal().relative_path()};
    }
    return links;
  }

  /// Empty if there is none.
  static fs::path linked(const Links& links, std::string_view type) {
    const auto link =
        std::ranges::find_if(links, [&](const auto& one) { return one.second.type == type; });
    return link == links.end() ? fs::path() : link->second.part;
  }

 private:
  std::string bytes_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
  UnpackedBytes unpacked_;
};

/// What XML cannot hold is spelt as in _x000D_.
std::string unspell(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view next = text.substr(0, 7);
    const bool spelt = next.starts_with("_x") && next.ends_with('_') &&
                       next.find_first_not_of("0123456789ABCDEFabcdef", 2) == 6;
    if (spelt) {
      const auto code = static_cast<wchar_t>(std::stoi(std::string(next.substr(2)), nullptr, 16));
      plain += pugi::as_utf8(std::wstring(1, code));
    } else {
      plain += text.front();
    }
    text.remove_prefix(spelt ? next.size() : 1);
  }
  return plain;
}

/// Of a string item: plain, or in runs of several fonts. Its phonetic guide is left out.
std::string item_text(pugi::xml_node item) {
  std::string text = element(item, "t").text().get();
  for (const pugi::xml_node run : elements(item, "r")) text += element(run, "t").text().get();
  return unspell(text);
}

/// What a cell's style makes of a number, as far as that changes its meaning.
struct NumberFormat {
  bool is_time = false;
  std::size_t digits = 0;  ///< The format 000 shows plot 7 as 007.

  static NumberFormat built_in(int id) {
    const auto among = [id](int first, int last) { return id >= first && id <= last; };
    // The second and the fourth are those of East Asian editions.
    return {among(14, 22) || among(27, 36) || among(45, 47) || among(50, 58)};
  }

  static NumberFormat of_code(const std::string& code) {
    if (code.size() < 16 && code.find_first_not_of('0') == std::string::npos)
      return {.digits = code.size()};
    // The first placeholder decides. Quotes, brackets and the character after \, _ or * hold none.
    for (std::size_t i = 0; i < code.size(); ++i) {
      const auto is_one_of = [&](std::string_view set) {
        return set.find(code[i]) != std::string_view::npos;
      };
      if (is_one_of("0#?")) break;
      if (is_one_of("dmyhsDMYHS")) return {.is_time = true};
      if (is_one_of("\"[")) {
        i = std::min(code.find(code[i] == '[' ? ']' : '"', i + 1), code.size());
      } else if (is_one_of("\\_*")) {
        ++i;
      }
    }
    return {};
  }
};

/// By the number of a cell's style.
std::vector<NumberFormat> number_formats(pugi::xml_node styles) {
  std::map<int, NumberFormat> own;
  for (const pugi::xml_node format : elements(element(styles, "numFmts"), "numFmt")) {
    own[format.attribute("numFmtId").as_int()] =
        NumberFormat::of_code(format.attribute("formatCode").value());
  }
  std::vector<NumberFormat> formats;
  for (const pugi::xml_node style : elements(element(styles, "cellXfs"), "xf")) {
    const int id = style.attribute("numFmtId").as_int();
    formats.push_back(own.contains(id) ? own.at(id) : NumberFormat::built_in(id));
  }
  return formats;
}

/// To the millisecond. A count of less than a day is a time of day alone.
std::string serial_text(double serial, int epoch_days) {
  constexpr std::int64_t kMsPerDay = std::int64_t{1000} * kSecondsPerDay;
  const std::int64_t all_ms = std::llround(serial * kMsPerDay);
  const int ms = static_cast<int>(all_ms % kMsPerDay);
  const Date date{static_cast<int>(all_ms / kMsPerDay) + epoch_days - kSerialOf1970};
  if (ms == 0 && serial >= 1) return format_date(date);
  std::string text = format_time({date, ms / 1000.0});
  if (ms % 1000 != 0) text += fmt::format(".{:03}", ms % 1000);
  return serial < 1 ? text.substr(text.find('T') + 1) : text;
}

/// From 0, of a reference such as AB12.
std::size_t column_in(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (letter < 'A' || letter > 'Z') break;
    column = 26 * column + (letter - 'A' + 1);
  }
  if (column == 0) refuse_workbook();
  return column - 1;
}

/// Reads the sheets of one workbook, which share its strings, styles and epoch.
class WorksheetReader {
 public:
  WorksheetReader(Package& package, const Package::Links& links, pugi::xml_node workbook) {
    if (element(workbook, "workbookPr").attribute("date1904").as_bool())
      epoch_days_ = kDaysFrom1900To1904;
    if (const fs::path name = Package::linked(links, "styles"); !name.empty())
      formats_ = number_formats(package.part(name).document_element());
    if (const fs::path name = Package::linked(links, "sharedStrings"); !name.empty()) {
      const pugi::xml_document xml = package.part(name);
      for (const pugi::xml_node item : elements(xml.document_element(), "si"))
        strings_.push_back(item_text(item));
    }
  }

  std::vector<SheetLine> lines_of(pugi::xml_node worksheet) {
    constexpr int kLastRow = 1'048'576;
    std::vector<SheetLine> lines;
    int number = 0;
    for (const pugi::xml_node row : elements(element(worksheet, "sheetData"), "row")) {
      number = std::min(row.attribute("r").as_int(number + 1), kLastRow);
      SheetLine line = line_of(row);
      line.number = number;
      if (!line.cells.empty()) lines.push_back(std::move(line));
    }
    return lines;
  }

 private:
  using Value = std::pair<std::string, CellKind>;

  SheetLine line_of(pugi::xml_node row) {
    SheetLine line;
    std::size_t next = 0;
    for (const pugi::xml_node cell : elements(row, "c")) {
      const std::string_view reference = cell.attribute("r").value();
      const std::size_t column = reference.empty() ? next : column_in(reference);
      if (column < std::exchange(next, column + 1)) refuse_workbook();
      const auto [text, kind] = value_of(cell);
      unpacked_.add(text.size());
      if (!simdjson::validate_utf8(text)) refuse_workbook();
      if (trim_cell(text).empty()) continue;
      unpacked_.add(kBytesOfCell * (next - line.cells.size()));
      line.cells.resize(column);
      line.kinds.resize(column);
      line.cells.emplace_back(trim_cell(text));
      line.kinds.push_back(kind);
    }
    return line;
  }

  Value value_of(pugi::xml_node cell) const {
    using enum CellKind;
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_node value = element(cell, "v");
    const std::string_view stored = value.text().get();
    if (type == "inlineStr") return {item_text(element(cell, "is")), kText};
    if (stored.empty()) {
      const bool calculated = element(cell, "f").empty() || (type == "str" && !value.empty());
      return calculated ? Value() : Value("=", kUncalculated);
    }
    if (type == "s") {
      const std::size_t index = value.text().as_ullong();
      if (index >= strings_.size()) refuse_workbook();
      return {strings_[index], kText};
    }
    if (type == "b") return {value.text().as_bool() ? "TRUE" : "FALSE", kText};
    const std::optional<double> number = type == "n" ? parse_number(trim(stored)) : std::nullopt;
    if (!number) return {unspell(stored), kText};
    const std::size_t style = cell.attribute("s").as_ullong();
    return shown(*number, style < formats_.size() ? formats_[style] : NumberFormat());
  }

  Value shown(double number, const NumberFormat& format) const {
    if (format.is_time && number >= 0 && number < kSerialOfYear10000)
      return {serial_text(number, epoch_days_), CellKind::kText};
    const std::size_t width = number == std::floor(number) ? format.digits : 0;
    return {fmt::format("{:0{}.15g}", number, width), CellKind::kNumber};
  }

  std::vector<std::string> strings_;
  std::vector<NumberFormat> formats_;
  int epoch_days_ = 0;
  UnpackedBytes unpacked_;
};

}  // namespace

std::vector<Worksheet> read_workbook(const fs::path& path) {
  Package package(path);
  const fs::path name = Package::linked(package.links_of({}), "officeDocument");
  const pugi::xml_document xml = package.part(name);
  const Package::Links links = package.links_of(name);
  WorksheetReader reader(package, links, xml.document_element());
  std::vector<Worksheet> sheets;
  for (const pugi::xml_node sheet : elements(element(xml.document_element(), "sheets"), "sheet")) {
    const pugi::xml_attribute id = sheet.find_attribute(
        [](pugi::xml_attribute one) { return local_name(one.name()) == "id"; });
    const auto link = links.find(id.value());
    const std::string_view state = sheet.attribute("state").as_string("visible");
    if (link == links.end() || link->second.type != "worksheet" || state != "visible") continue;
    sheets.push_back({unspell(sheet.attribute("name").value()),
                      reader.lines_of(package.part(link->second.part).document_element())});
  }
  return sheets;
}

}  // namespace lyco

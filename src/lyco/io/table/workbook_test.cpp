#include "lyco/io/table/workbook.h"

#include <zip.h>

#include <pugixml.hpp>

#include "lyco/io/table/csv.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

using WorkbookTest = FolderTest;

Table table_of_one_line() {
  Table table{"plots", 1};
  for (const Cell& cell : std::vector<Cell>{"007", "=1+<b>\x01", 2.5, {}, Date{19'904}, -0.01})
    table.add(
        std::string(1, static_cast<char>('a' + table.columns.size())),
        [cell](std::size_t /*line*/) { return cell; }, 1);
  return table;
}

pugi::xml_document part_of(const fs::path& workbook, const char* name) {
  zip_t* archive = zip_open(workbook.c_str(), ZIP_RDONLY, nullptr);
  std::string text(10'000, '\0');
  zip_file_t* file = zip_fopen(archive, name, 0);
  text.resize(zip_fread(file, text.data(), text.size()));
  zip_fclose(file);
  zip_discard(archive);
  pugi::xml_document part;
  EXPECT_TRUE(part.load_string(text.c_str()));
  return part;
}

TEST_F(WorkbookTest, CellsKeepTheirTypes) {
  write_workbook(at("t.xlsx"), {table_of_one_line()});
  const pugi::xml_document sheet = part_of(at("t.xlsx"), "xl/worksheets/sheet1.xml");
  const auto text = [&](const char* path) {
    return pugi::xpath_query(path).evaluate_string(sheet);
  };
  EXPECT_EQ(text("//c[@r='A2'][@t='inlineStr']"), "007");
  EXPECT_EQ(text("//c[@r='B2'][@t='inlineStr']"), "=1+<b>_x0001_");
  EXPECT_EQ(text("//c[@r='C2'][not(@t)]/v"), "2.5");
  EXPECT_EQ(text("count(//c[@r='D2'] | //f)"), "0");
  EXPECT_EQ(text("//c[@r='E2'][@s]/v"), "45473");
}

TEST_F(WorkbookTest, TheSameTableAsCsv) {
  write_csv(at("t.csv"), table_of_one_line());
  EXPECT_EQ(read_file(at("t.csv")), "a,b,c,d,e,f\n007,'=1+<b>\x01,2.5,NA,2024-06-30,0\n");
}

TEST_F(WorkbookTest, NamesAFileThatCannotBeWritten) {
  EXPECT_THAT([&] { write_workbook(at("absent/t.xlsx"), {table_of_one_line()}); },
              FailsWith("t.xlsx: cannot be written"));
}

}  // namespace
}  // namespace lyco

#include "lyco/formats/workbook.h"

#include <zip.h>

#include <pugixml.hpp>

#include "lyco/testing/support.h"

namespace lyco {
namespace {

using WorkbookTest = FolderTest;

const DataTable kTable{"plots", {"a", "b", "c", "d", "e", "f"}, 1, [](std::size_t /*line*/) {
                         return std::vector<Value>{"007", "=1+<b>\x01", 2.5,
                                                   {},    Date{19'904}, rounded(-0.01, 1)};
                       }};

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
  write_workbook(at("t.xlsx"), {kTable});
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
  write_csv(at("t.csv"), kTable);
  EXPECT_EQ(read_file(at("t.csv")), "a,b,c,d,e,f\n007,'=1+<b>\x01,2.5,NA,2024-06-30,0\n");
}

TEST_F(WorkbookTest, NamesAFileThatCannotBeWritten) {
  EXPECT_THAT([&] { write_workbook(at("absent/t.xlsx"), {kTable}); },
              FailsWith("t.xlsx: cannot be written"));
}

}  // namespace
}  // namespace lyco

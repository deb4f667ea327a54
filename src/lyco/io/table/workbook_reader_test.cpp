#include "lyco/io/table/workbook_reader.h"

#include "lyco/io/table/sheet.h"
#include "lyco/io/table/workbook.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

std::string inline_cell(std::string_view text) {
  return fmt::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", text);
}

class WorkbookReaderTest : public FolderTest {
 protected:
  /// `attributes` give its name, and `rows` are the XML of its data.
  void add_sheet(const std::string& attributes, const std::string& rows) {
    const std::size_t id = parts_.size();
    parts_[fmt::format("xl/worksheets/{}.xml", id)] =
        "<x:worksheet><x:sheetData>" + rows + "</x:sheetData></x:worksheet>";
    sheets_ += fmt::format(R"(<sheet {} r:id="s{}"/>)", attributes, id);
    links_ += fmt::format(
        R"(<Relationship Id="s{0}" Type="a/worksheet" Target="worksheets/{0}.xml"/>)", id);
  }

  /// A sheet with the columns plot and kg, and one line.
  void add_weight(const std::string& attributes, int kg) {
    add_sheet(attributes, fmt::format("{}<row><c><v>1</v></c><c><v>{}</v></c></row>", header, kg));
  }

  /// Styles 1 to 4 are a built-in date, a date with a time, 000, and a number with its unit.
  fs::path save(const std::string& properties = "") {
    parts_["_rels/.rels"] =
        R"(<Relationships><Relationship Id="w" Type="a/officeDocument" Target="/xl/book.xml"/></Relationships>)";
    parts_["xl/_rels/book.xml.rels"] =
        R"(<Relationships><Relationship Id="a" Type="a/styles" Target="styles.xml"/>)"
        R"(<Relationship Id="b" Type="a/sharedStrings" Target="strings.xml"/>)" +
        links_ + "</Relationships>";
    parts_["xl/book.xml"] = fmt::format("<workbook><workbookPr {}/><sheets>{}</sheets></workbook>",
                                        properties, sheets_);
    parts_["xl/strings.xml"] = "<sst>" + strings + "</sst>";
    parts_["xl/styles.xml"] =
        R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\-mmm\-yy\ h:mm;@"/>)"
        R"(<numFmt numFmtId="165" formatCode="000"/>)"
        R"(<numFmt numFmtId="166" formatCode="[Red]&quot;mass &quot;0.0\ \k\g"/></numFmts>)"
        R"(<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>)"
        R"(<xf numFmtId="166"/></cellXfs></styleSheet>)";
    write_zip(at("t.xlsx"), parts_);
    return at("t.xlsx");
  }

  std::string strings = "<si><t>plot</t></si><si><r><t>k</t></r><r><t>g</t></r></si>";
  std::string header = R"(<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>)";

 private:
  std::map<std::string, std::string> parts_;
  std::string sheets_;
  std::string links_;
};

TEST_F(WorkbookReaderTest, GivesWhatItsCsvGives) {
  strings += "<si><t>Cœur_x000A_F1 </t><rPh><t>guide</t></rPh></si>";
  add_sheet(R"(name="Notes")", "<row>" + inline_cell("plot") + "</row>");
  add_sheet(
      R"(name="June")",
      "<row>" + inline_cell("Trial 7") + "</row>" +
          R"(<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c>)" + inline_cell("Date") +
          inline_cell("note") + "</row>" +
          R"(<row><c r="B4" s="3"><v>7</v></c><c s="4"><v>3.6000000000000001</v></c>)"
          R"(<c s="1"><v>45456</v></c><c t="s"><v>2</v></c><c r="AB4"><v>1</v></c></row>)"
          R"(<row><c r="B5" t="str"><f>"b"</f><v>b</v></c><c><f>1+0.234</f><v>1.234</v></c>)"
          R"(<c s="2"><v>45456.874999999993</v></c><c t="b"><v>1</v></c></row>)"
          R"(<row><c r="B6"><v>9</v></c><c t="e"><v>#N/A</v></c><c t="d"><v>2024-06-14</v></c>)"
          R"(<c t="str"><f>""</f><v></v></c></row><row><c r="B7" s="1"/></row><row><c/>)" +
          inline_cell("Total") + "<c><f>SUM(C4:C5)</f></c></row>");
  const Sheet book(save(), {"plot", "kg"});
  const Sheet text(put("t.csv",
                       "plot,kg,date,note\n007,3.6,2024-06-13,\"Cœur\nF1\"\n"
                       "b,1.234,2024-06-13T21:00:00,TRUE\n9,#N/A,2024-06-14,\n"),
                   {"plot", "kg"});
  for (const char* column : {"plot", "kg", "date", "note"})
    EXPECT_EQ(book.texts(column), text.texts(column));
  EXPECT_THAT(book.optional_numbers("kg"), ElementsAre(3.6, 1.234, std::nullopt));
  EXPECT_THAT(book.place(1, "kg"), HasSubstr("t.xlsx: sheet June: line 5, column kg"));
}

TEST_F(WorkbookReaderTest, CountsDaysFromEitherEpoch) {
  add_sheet(R"(name="a")",
            R"(<row><c s="1"><v>43994</v></c><c s="2"><v>0.50000289352</v></c></row>)");
  const auto cells = [&](const char* epoch) {
    return read_workbook(save(epoch))[0].lines[0].cells;
  };
  EXPECT_THAT(cells(R"(date1904="false")"), ElementsAre("2020-06-12", "12:00:00.250"));
  EXPECT_THAT(cells(R"(date1904="1")"), ElementsAre("2024-06-13", "12:00:00.250"));
}

TEST_F(WorkbookReaderTest, NumbersTypedAsTextChangeNoOthers) {
  add_sheet(R"(name="a")", header +
                               "<row><c><v>1</v></c><c><v>1.234</v></c></row><row><c><v>2</v></c>" +
                               inline_cell("2.000,5") + "</row>");
  EXPECT_THAT(Sheet(save(), {"kg"}).numbers("kg"), ElementsAre(1.234, 2000.5));
}

TEST_F(WorkbookReaderTest, NeverGuessesBetweenSheets) {
  add_weight(R"(name="Old" state="hidden")", 1);
  add_weight(R"(name="Seed")", 2);
  EXPECT_THAT(Sheet(save(), {"kg"}, "harvest").numbers("kg"), ElementsAre(2));
  add_weight(R"(name="Harvest 2024")", 3);
  EXPECT_THAT(Sheet(save(), {"kg"}, "harvest").numbers("kg"), ElementsAre(3));
  EXPECT_THAT([&] { Sheet(save(), {"kg"}); }, FailsWith("Seed, Harvest 2024", "hide"));
  EXPECT_THAT([&] { Sheet(save(), {"kg", "date"}); },
              FailsWith("sheet Seed: line 1", "lacks date"));
}

TEST_F(WorkbookReaderTest, NamesAFormulaThatWasNeverCalculated) {
  add_sheet(R"(name="a")", header + "<row><c><v>1</v></c><c><f>1+1</f><v/></c></row>");
  const Sheet sheet(save(), {"kg"});
  EXPECT_THAT(sheet.names("plot"), ElementsAre("1"));
  EXPECT_THAT([&] { sheet.optional_numbers("kg"); }, FailsWith("line 2, column kg", "formula"));
}

TEST_F(WorkbookReaderTest, RefusesPartsPastTheLimit) {
  add_sheet(R"(name="a")", std::string(kMaxWorkbookBytes, ' '));
  EXPECT_THAT([&] { Sheet(save(), {"kg"}); }, FailsWith("t.xlsx", "more than 64 MB", "CSV"));
}

TEST_F(WorkbookReaderTest, RefusesCellsPastTheLimit) {
  strings = "<si><t>" + std::string(1U << 20U, 'x') + "</t></si>";
  std::string rows;
  for (int i = 0; i < 65; ++i) rows += R"(<row><c t="s"><v>0</v></c></row>)";
  add_sheet(R"(name="a")", rows);
  EXPECT_THAT([&] { Sheet(save(), {"kg"}); }, FailsWith("more than 64 MB"));
}

TEST_F(WorkbookReaderTest, ADamagedFileIsReadRightOrRefused) {
  add_weight(R"(name="a")", 1234);
  const std::string whole = read_file(save());
  Random random{3};
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string bytes = whole;
    bytes[random.index(bytes.size())] = static_cast<char>(random.index(256));
    try {
      EXPECT_THAT(Sheet(put("bad.xlsx", bytes), {"kg"}).numbers("kg"), ElementsAre(1234));
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(WorkbookReaderTest, ReadsBackWhateverWasWritten) {
  const std::vector<std::string> pieces{"<", "&", "_x0041_", "\x01", "\"", "\n", " ", "0", "œ"};
  Random random{4};
  std::vector<std::string> names;
  std::vector<double> weights;
  for (int i = 0; i < 500; ++i) {
    std::string name = "0";
    for (int length = random.index(6); length > 0; --length) name += random.pick(pieces);
    names.push_back(name + "7");
    weights.push_back(round_to(random.normal(300), random.index(5)));
  }
  write_workbook(at("t.xlsx"),
                 {Table{"plots", names.size()}
                      .add("plot", [&](std::size_t i) { return names[i]; })
                      .add("kg", [&](std::size_t i) { return weights[i]; })
                      .add("date", [](std::size_t i) { return Date{static_cast<int>(40 * i)}; })});
  const Sheet sheet(at("t.xlsx"), {"plot", "kg"});
  EXPECT_EQ(sheet.names("plot"), names);
  EXPECT_EQ(sheet.numbers("kg"), weights);
  EXPECT_EQ(sheet.times("date").back().date, Date{40 * 499});
}

}  // namespace
}  // namespace lyco

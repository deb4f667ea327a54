#include "lyco/io/table/sheet.h"

#include "lyco/core/table.h"
#include "lyco/core/text.h"
#include "lyco/io/table/csv.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

class SheetTest : public FolderTest {
 protected:
  Sheet read(std::string_view text) const { return {put("t.csv", text), {"plot", "kg|weight_kg"}}; }

  std::vector<double> numbers(const std::string& cells, char separator = ';') const {
    std::string text = fmt::format("plot{0}kg\na{0}", separator);
    for (const char c : cells)
      text += c == '|' ? fmt::format("\na{}", separator) : std::string(1, c);
    return read(text).numbers("kg");
  }
};

TEST_F(SheetTest, ReadsTablesAsTheyAreSaved) {
  for (const char* text : {
           "plot,kg\n007,1.5\nb,20\nTotal,21.5\n",
           "\xEF\xBB\xBFplot,kg\r\n007,1.5\r\nb,20",
           "sep=;\rPlot;KG\r007;1,5\rb;20\r",
           "Trial \"7\", plot weights;;\n;;\n\n Weight (kg) ; PLOT ;\n1,5;007;\n;;\n20;b;\n\n",
           "\"plot\"\t\"kg\"\n\"007\"\t\"1.5\"\n# the second crate\nb\t+2e1\n",
           "plot, kg, note\n007\u00A0, \"1,5\", \"two\nlines\"\nplot,kg,note\nb,20\n",
       }) {
    const Sheet sheet = read(text);
    EXPECT_THAT(sheet.names("plot"), ElementsAre("007", "b")) << text;
    EXPECT_THAT(sheet.numbers("kg|weight_kg"), ElementsAre(1.5, 20)) << text;
  }
}

TEST_F(SheetTest, KeepsQuotesThatAreText) {
  EXPECT_THAT(
      read("plot,kg\n\"F1\" hybrid,1\n3\" pot,2\n\"a \"\"b\"\"\",3\n\"open,4").names("plot"),
      ElementsAre("\"F1\" hybrid", "3\" pot", "a \"b\"", "\"open"));
}

TEST_F(SheetTest, KnowsWhatIsUnknown) {
  const Sheet sheet = read("plot,kg\nNA,NA\nb,\nc,#N/A\nd,0\n");
  EXPECT_THAT(sheet.optional_numbers("kg"),
              ElementsAre(std::nullopt, std::nullopt, std::nullopt, 0));
  EXPECT_THAT(sheet.texts("absent"), ElementsAre("", "", "", ""));
  EXPECT_THAT([&] { sheet.numbers("kg"); }, FailsWith("t.csv: line 2, column kg", "no value"));
}

TEST_F(SheetTest, LetsAColumnSettleItsMarks) {
  EXPECT_THAT(numbers("1,234|0,5"), ElementsAre(1.234, 0.5));
  EXPECT_THAT(numbers("1.234|12.5"), ElementsAre(1.234, 12.5));
  EXPECT_THAT(numbers("1.234|2.000,5"), ElementsAre(1234, 2000.5));
  EXPECT_THAT(numbers("1,234|1,234,567"), ElementsAre(1234, 1234567));
  EXPECT_THAT(numbers("1 234,5|\u22123|12\u202F000|1'000.5"),
              ElementsAre(1234.5, -3, 12000, 1000.5));
  EXPECT_THAT(numbers("1.234", ','), ElementsAre(1.234));
}

TEST_F(SheetTest, NeverGuessesANumber) {
  EXPECT_THAT([&] { numbers("7|1.234"); }, FailsWith("line 3, column kg", "1.234 or 1234"));
  EXPECT_THAT([&] { numbers("1,234"); }, FailsWith("1.234 or 1234", "1,2340"));
  EXPECT_THAT([&] { numbers("1.234|0,5"); }, FailsWith("1.234 or 1234"));
  EXPECT_THAT([&] { numbers("\"1,234\"", ','); }, FailsWith("1.234 or 1234"));
  for (const char* cell : {"12 kg", "1,2,3", "1 2", "inf", "1e300", "1.5,000", "5-"}) {
    EXPECT_THAT([&] { numbers(cell); }, FailsWith(cell, "not a number"));
  }
}

TEST_F(SheetTest, NamesWhatIsWrongAndWhere) {
  EXPECT_THAT([&] { read("Title\nplot;grams\na;1\n"); },
              FailsWith("t.csv: line 2", "lacks kg", "grams"));
  EXPECT_THAT([&] { read("a,1\n"); }, FailsWith("no header", "plot, kg"));
  EXPECT_THAT([&] { read(""); }, FailsWith("is empty"));
  EXPECT_THAT([&] { read("plot,kg\n\n"); }, FailsWith("no lines"));
  EXPECT_THAT([&] { read("plot,kg\n\"a\nb\",1\nc,1,5\n"); }, FailsWith("line 4", "3 cells"));
  EXPECT_THAT([&] { read("plot,kg,KG\na,1,2\n").numbers("kg"); }, FailsWith("columns 2 and 3"));
  EXPECT_THAT([&] { read("plot,kg\nC\x9Cur,1\n"); }, FailsWith("UTF-8"));
  EXPECT_THAT([&] { Sheet(put("t.XLSX", "PK"), {"plot"}); }, FailsWith("workbook", "CSV"));
}

TEST_F(SheetTest, LetsAColumnSettleItsDates) {
  const auto first = [&](const std::string& other) {
    return format_time(read("plot,kg,date\na,1,01/02/2024\nb,1," + other).times("date").front());
  };
  EXPECT_EQ(first("13/02/2024"), "2024-02-01");
  EXPECT_EQ(first("2/13/2024"), "2024-01-02");
  EXPECT_THAT([&] { first("03/02/2024"); },
              FailsWith("line 2, column date", "2024-02-01 or 2024-01-02"));
}

TEST_F(SheetTest, ReadsShortYearsAndCountsOfDays) {
  for (const std::string date : {"6/13/24", "13/6/24", "13-Jun-24", "13.06.24", "45456", "45456.0"})
    EXPECT_EQ(format_time(read("plot,kg,date\na,1," + date).times("date")[0]), "2024-06-13");
  EXPECT_EQ(format_time(read("plot;kg;date\na;1;45456,75").times("date")[0]),
            "2024-06-13T18:00:00");
  EXPECT_THAT([&] { read("plot,kg,date\na,1,6/7/24").times("date"); }, FailsWith("may be"));
  // These may be seconds.
  EXPECT_THAT([&] { read("plot,kg,time\na,1,45456").times("time"); }, FailsWith("not a date"));
}

TEST_F(SheetTest, SkipsTotalsInAnyColumn) {
  EXPECT_THAT(read("date,plot,kg,note\nx,a,1,total\n,a Total,1\n,Total:,1\n,,1,TOTAL\n"
                   "Grand total,2,1\nx,b,2\n")
                  .names("plot"),
              ElementsAre("a", "b"));
}

TEST_F(SheetTest, ReadsBackWhateverWasWritten) {
  const std::vector<std::string> pieces{"=",  "+",  "-", "@", "\"", ",", ";",
                                        "\n", "\t", " ", "0", "œ",  "x", "#"};
  Random random{1};
  std::vector<std::string> names;
  std::vector<double> weights;
  for (int i = 0; i < 2000; ++i) {
    std::string name;
    for (int length = random.index(6); length > 0; --length) name += random.pick(pieces);
    names.push_back(std::string(trim(name)) + random.pick<std::string>({"\"", "7"}));
    weights.push_back(round_to(random.normal(300), random.index(5)));
  }
  write_csv(at("t.csv"), Table{"", names.size()}
                             .add("plot", [&](std::size_t i) { return names[i]; })
                             .add("kg", [&](std::size_t i) { return weights[i]; }));
  const Sheet sheet(at("t.csv"), {"plot", "kg"});
  EXPECT_EQ(sheet.names("plot"), names);
  EXPECT_EQ(sheet.numbers("kg"), weights);
}

TEST_F(SheetTest, ReadsNumbersOfAnyLocaleRightOrNotAtAll) {
  const std::vector<std::pair<std::string, std::string>> locales{
      {".", ""}, {",", ""}, {".", ","}, {",", "."}, {",", " "}};
  Random random{2};
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const auto& [decimal, thousands] = random.pick(locales);
    std::string cells;
    std::vector<double> values;
    for (int i = 0; i < 3; ++i) {
      const int decimals = random.index(5);
      const std::string plain = fmt::format("{:.{}f}", random.log_uniform(0.1, 1e7), decimals);
      values.push_back(std::stod(plain));
      std::string cell = plain.substr(0, plain.find('.'));
      for (auto at = std::ssize(cell) - 3; at > 0; at -= 3) cell.insert(at, thousands);
      if (decimals > 0) cell += decimal + plain.substr(plain.size() - decimals);
      cells += (i > 0 ? "|" : "") + cell;
    }
    try {
      EXPECT_EQ(numbers(cells), values) << cells;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("may be"));
      ++refused;
    }
  }
  EXPECT_LT(refused, 30);
}

TEST(Time, ReadsIso8601AndWhatSpreadsheetsMakeOfIt) {
  for (const auto& [text, standard] : std::vector<std::pair<const char*, const char*>>{
           {"2024-06-30", "2024-06-30"},
           {"2024/6/3", "2024-06-03"},
           {"03.06.2024", "2024-06-03"},
           {"3 June 2024", "2024-06-03"},
           {"Jun 3, 2024", "2024-06-03"},
           {"2024-06-30 21:05", "2024-06-30T21:05:00"},
           {"6/30/2024 9:05 PM", "2024-06-30T21:05:00"},
           {"20240630T210507Z", "2024-06-30T21:05:07+00:00"},
           {"2024-06-30 21:05:07 UTC", "2024-06-30T21:05:07+00:00"},
           {"2024-06-30T21:05:07.25-0330", "2024-06-30T21:05:07-03:30"}}) {
    EXPECT_EQ(format_time(parse_time(text)), standard);
  }
  EXPECT_EQ(parse_time("1970-01-02T02:00:01,25+02:00").unix_s(), 86'401.25);
  EXPECT_EQ(format_time(Time::at(86'399, 7200)), "1970-01-02T01:59:59+02:00");
  for (const char* text : {"2023-02-29", "2024-06-30T25:00", "24-06-30", "45473", "2024-06-30x",
                           "2024-06-30T21:05 CET"}) {
    EXPECT_THAT([&] { parse_time(text); }, FailsWith(text, "not a date"));
  }
}

}  // namespace
}  // namespace lyco

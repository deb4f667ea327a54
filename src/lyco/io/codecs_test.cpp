#include "lyco/io/encoding.h"
#include "lyco/io/json_reader.h"
#include "lyco/io/rle.h"
#include "lyco/io/safetensors.h"
#include "lyco/io/table/csv.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

TEST(Rle, RunsDownColumnsAndStartsWithBackground) {
  const Mask mask = box_mask({4, 3}, {1, 1, 2, 2});
  EXPECT_EQ(mask_from_counts(std::vector<std::int64_t>{4, 2, 1, 2, 3}, {4, 3}), mask);
  EXPECT_EQ(encode_rle(mask), "42102");
}

TEST(Rle, RoundTrips) {
  Random random{1};
  for (int round = 0; round < 300; ++round) {
    const cv::Size size(1 + random.index(300), 1 + random.index(300));
    const Mask mask = random_mask(size, random);
    ASSERT_EQ(decode_rle(encode_rle(mask), size), mask);
  }
}

TEST(Rle, RefusesCountsThatDoNotFit) {
  EXPECT_THAT([] { decode_rle("99", {3, 3}); }, FailsWith("overrun"));
  EXPECT_THAT([] { decode_rle("42", {3, 3}); }, FailsWith("cover 6 of"));
  EXPECT_THAT([] { decode_rle("4 ~", {3, 3}); }, FailsWith("damaged"));
}

TEST(Base64, RoundTripsEveryLength) {
  std::string bytes;
  for (int length = 0; length < 20; ++length) {
    EXPECT_EQ(from_base64(to_base64(bytes)), bytes);
    bytes += static_cast<char>(length * 37);
  }
  EXPECT_THAT([] { from_base64("a*b!"); }, FailsWith("base64"));
}

using CsvTest = FolderTest;

TEST_F(CsvTest, TextStaysText) {
  Table table{"", 1};
  for (const Cell& cell : {Cell("a,b"), Cell("Cœur; \"F1\""), Cell("=1+1"), Cell("007"),
                           to_cell(true), Cell(), to_cell(-2), to_cell(0.1F)})
    table.add("x", [cell](std::size_t /*line*/) { return cell; });
  write_csv(at("t.csv"), table);
  EXPECT_THAT(read_file(at("t.csv")),
              testing::EndsWith("\n\"a,b\",\"Cœur; \"\"F1\"\"\",'=1+1,007,1,NA,-2,0.1\n"));
}

TEST(Json, ErrorsGiveThePlace) {
  EXPECT_THAT([] { JsonDocument("{\n\"a\": NaN}"); }, FailsWith("line 2"));
  EXPECT_THAT([] { JsonDocument(std::string(5000, '[') + std::string(5000, ']')); },
              FailsWith("limit of 100"));
  const JsonDocument document(R"({"width": "wide", "height": "12"})");
  EXPECT_THAT([&] { optional_number(document.root(), "width"); },
              FailsWith("width", "a number", "wide"));
  EXPECT_EQ(optional_number(document.root(), "height"), 12);
}

TEST(Safetensors, RoundTripsAndNoticesAnyDamageToTheData) {
  const Safetensors contents{{{"a", {{2, 2}, {1, -2, 0.5, 1024}}}, {"b", {{1}, {3}}}},
                             {{"note", "é"}}};
  for (const StoredAs type : {StoredAs::kF16, StoredAs::kF32}) {
    const std::string bytes = encode_safetensors(contents, type);
    EXPECT_EQ(decode_safetensors(bytes).tensors, contents.tensors);
    EXPECT_EQ(decode_safetensors(bytes).metadata, contents.metadata);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      EXPECT_THROW(decode_safetensors(bytes.substr(0, length)), Error);
    }
    std::string flipped = bytes;
    ++flipped.back();
    EXPECT_THAT([&] { decode_safetensors(flipped); }, FailsWith("checksum"));
  }
}

TEST(Safetensors, RefusesANumberThatFitsNoInteger) {
  const std::string header = R"({"a":{"dtype":"F32","shape":[1e30],"data_offsets":[0,4]}})";
  const std::string length = static_cast<char>(header.size()) + std::string(7, '\0');
  EXPECT_THAT([&] { decode_safetensors(length + header + "four"); }, FailsWith("out of range"));
}

}  // namespace
}  // namespace lyco

#include "lyco/io/utf8.h"

#include <simdjson.h>

#include "lyco/io/json.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

TEST(Utf8, OnlyWhatNoFileCanHoldIsEscaped) {
  EXPECT_EQ(escape_bad_utf8("café 100% トマト 🍅"), "café 100% トマト 🍅");
  EXPECT_EQ(escape_bad_utf8("caf\xE9.jpg"), "caf%E9.jpg");
  EXPECT_EQ(escape_bad_utf8("é\xEF\xBF\xBE\xC3"), "é%EF%BF%BE%C3");
  EXPECT_EQ(to_text({{"k\xE9", {1, "v\xE9"}}}), R"({"k%E9":[1,"v%E9"]})");
}

TEST(Utf8, AnyBytesBecomeTextThatIsNotEscapedAgain) {
  Random random{1};
  for (int round = 0; round < 500; ++round) {
    std::string bytes(random.index(12), ' ');
    for (char& byte : bytes) byte = static_cast<char>(100 + random.index(156));
    const std::string text = escape_bad_utf8(bytes);
    EXPECT_TRUE(simdjson::validate_utf8(text));
    EXPECT_EQ(escape_bad_utf8(text), text);
  }
}

}  // namespace
}  // namespace lyco

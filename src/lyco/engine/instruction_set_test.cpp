#include "lyco/engine/instruction_set.h"

#include <gtest/gtest.h>

namespace lyco {
namespace {

// oneDNN's numbers, from dnnl_types.h and cpu/aarch64/cpu_isa_traits.hpp.
constexpr unsigned kAvx2OrSve256 = 0x7;
constexpr unsigned kAvx512OrSve512 = 0x27;
constexpr unsigned kAvx512Bf16 = 0xe7;

TEST(InstructionSet, SveIsNotTakenForAvx) {
  using enum ProcessorFamily;
  EXPECT_EQ(arithmetic_of(kX86, kAvx2OrSve256), (Arithmetic{true, false, false, false}));
  EXPECT_EQ(arithmetic_of(kX86, kAvx512OrSve512), (Arithmetic{true, true, false, false}));
  EXPECT_EQ(arithmetic_of(kX86, kAvx512Bf16), (Arithmetic{true, true, true, true}));
  for (const unsigned sve : {kAvx2OrSve256, kAvx512OrSve512}) {
    EXPECT_EQ(arithmetic_of(kOther, sve), (Arithmetic{false, false, false, true}));
  }
}

}  // namespace
}  // namespace lyco

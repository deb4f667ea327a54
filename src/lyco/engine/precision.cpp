#include "lyco/engine/precision.h"

#include <oneapi/dnnl/dnnl.hpp>

#include "lyco/engine/instruction_set.h"

namespace lyco {
namespace {

#ifdef __x86_64__
constexpr ProcessorFamily kFamily = ProcessorFamily::kX86;
#else
constexpr ProcessorFamily kFamily = ProcessorFamily::kOther;
#endif

/// ONEDNN_MAX_CPU_ISA lowers the instruction set.
Arithmetic own_arithmetic() {
  return arithmetic_of(kFamily, static_cast<unsigned>(dnnl::get_effective_cpu_isa()));
}

}  // namespace

Arithmetic arithmetic_of(ProcessorFamily family, unsigned isa) {
  if (family != ProcessorFamily::kX86) return {};
  // An instruction set's number has the bits of all that it includes.
  const auto has = [&](dnnl::cpu_isa wanted) {
    return (isa & static_cast<unsigned>(wanted)) == static_cast<unsigned>(wanted);
  };
  using enum dnnl::cpu_isa;
  return {.fast_int8 = has(avx2),
          .bf16 = has(avx512_core),
          .native_bf16 = has(avx512_core_bf16),
          .full_int8 = has(has(avx512_core) ? avx512_core_vnni : avx2_vnni)};
}

std::string_view precision_name(Precision precision) {
  return kPrecisionNames.at(static_cast<std::size_t>(precision));
}

Precision effective_precision(Precision requested) {
  if (requested == Precision::kAuto) {
    return own_arithmetic().fast_int8 ? Precision::kInt8 : Precision::kF32;
  }
  return requested == Precision::kBf16 && !own_arithmetic().bf16 ? Precision::kF32 : requested;
}

bool has_native_bf16() { return own_arithmetic().native_bf16; }

int max_int8_weight() { return own_arithmetic().full_int8 ? 127 : 63; }

}  // namespace lyco

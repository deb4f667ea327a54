#include "lyco/engine/precision.h"

#include <oneapi/dnnl/dnnl.hpp>

namespace lyco {
namespace {

/// An instruction set's number has the bits of all that it includes. ONEDNN_MAX_CPU_ISA lowers it.
bool has(dnnl::cpu_isa wanted) {
  const auto bits = static_cast<unsigned>(wanted);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
}

}  // namespace

std::string_view precision_name(Precision precision) {
  return kPrecisionNames.at(static_cast<std::size_t>(precision));
}

Precision effective_precision(Precision requested) {
  if (requested == Precision::kAuto) {
    return has(dnnl::cpu_isa::avx2) ? Precision::kInt8 : Precision::kF32;
  }
  const bool lacking = requested == Precision::kBf16 && !has(dnnl::cpu_isa::avx512_core);
  return lacking ? Precision::kF32 : requested;
}

bool has_native_bf16() { return has(dnnl::cpu_isa::avx512_core_bf16); }

int max_int8_weight() {
  const bool vnni = has(dnnl::cpu_isa::avx512_core) ? has(dnnl::cpu_isa::avx512_core_vnni)
                                                    : has(dnnl::cpu_isa::avx2_vnni);
  return vnni ? 127 : 63;
}

}  // namespace lyco

#pragma once

#include <cstdint>

namespace lyco {

enum class ProcessorFamily : std::uint8_t { kX86, kOther };

/// What oneDNN does well with an instruction set.
struct Arithmetic {
  bool fast_int8 = false;
  bool bf16 = false;         ///< Perhaps by way of f32.
  bool native_bf16 = false;  ///< The processor multiplies it itself.
  bool full_int8 = true;     ///< Products are summed in 32 bits.

  bool operator==(const Arithmetic&) const = default;
};

/// `isa` is oneDNN's number. It means something only within its family: on Arm, SVE has the numbers
/// that AVX2 and AVX-512 have on x86.
Arithmetic arithmetic_of(ProcessorFamily family, unsigned isa);

}  // namespace lyco

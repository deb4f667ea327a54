#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lyco {

enum class Device : std::uint8_t {
  kCpu,   ///< oneDNN
  kCuda,  ///< LibTorch, on the first NVIDIA GPU that the process can see
};

enum class Precision : std::uint8_t { kAuto, kInt8, kBf16, kF32 };

inline constexpr std::array kDeviceNames{"cpu", "cuda"};
inline constexpr std::array kPrecisionNames{"auto", "int8", "bf16", "f32"};

/// Where and how a graph runs.
struct Backend {
  Precision precision = Precision::kF32;
  Device device = Device::kCpu;
  int cores = 1;  ///< That share one input.
};

std::string_view precision_name(Precision precision);

/// What this processor runs when asked for `requested`: never kAuto, and f32 in place of a bf16
/// that it lacks.
Precision effective_precision(Precision requested);

/// Whether the processor multiplies bf16 itself, which makes training in it worthwhile.
bool has_native_bf16();

/// The largest int8 weight. Without VNNI, x86 sums pairs of products in 16 bits, which only 7-bit
/// weights cannot overflow.
int max_int8_weight();

}  // namespace lyco

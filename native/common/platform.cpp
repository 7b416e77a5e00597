// Asks the processor which code path it runs best.
#include "common/platform.hpp"

#if REDOUBLE_HAS_FAST_PATH
#if defined(_MSC_VER)
#include <intrin.h>
#else
#include <cpuid.h>
#endif

namespace redouble {
namespace {

struct Registers {
  u32 eax, ebx, ecx, edx;
};

Registers cpuid(u32 leaf) {
#if defined(_MSC_VER)
  int out[4];
  __cpuidex(out, static_cast<int>(leaf), 0);
  return {static_cast<u32>(out[0]), static_cast<u32>(out[1]), static_cast<u32>(out[2]),
          static_cast<u32>(out[3])};
#else
  Registers out{};
  __cpuid_count(leaf, 0, out.eax, out.ebx, out.ecx, out.edx);
  return out;
#endif
}

bool system_saves_avx_registers() {
#if defined(_MSC_VER) && !defined(__clang__)
  const u64 saved = _xgetbv(0);
#else
  u32 saved, high;
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
#endif
  constexpr u32 sse_and_avx_state = 0b110;
  return (saved & sse_and_avx_state) == sse_and_avx_state;
}

// AMD processors before Zen 3 run pdep in microcode, slower than the portable table.
bool has_slow_pdep() {
  constexpr u32 amd = 0x68747541, hygon = 0x6f677948, zen3_family = 0x19;
  const u32 vendor = cpuid(0).ebx;
  const u32 signature = cpuid(1).eax;
  const u32 base_family = (signature >> 8) & 0xf, extended_family = (signature >> 20) & 0xff;
  return (vendor == amd || vendor == hygon) && base_family + extended_family < zen3_family;
}

}  // namespace

CodePath fastest_code_path() {
  constexpr u32 popcnt_osxsave_avx = 1u << 23 | 1u << 27 | 1u << 28;
  constexpr u32 bmi1_avx2_bmi2 = 1u << 3 | 1u << 5 | 1u << 8;
  const bool supported =
      cpuid(0).eax >= 7 && (cpuid(1).ecx & popcnt_osxsave_avx) == popcnt_osxsave_avx &&
      (cpuid(7).ebx & bmi1_avx2_bmi2) == bmi1_avx2_bmi2 && system_saves_avx_registers();
  return supported && !has_slow_pdep() ? CodePath::bmi2 : CodePath::portable;
}

}  // namespace redouble
#else
redouble::CodePath redouble::fastest_code_path() { return CodePath::portable; }
#endif

// What differs between compilers and processors, and the choice of code path.
#pragma once

#include <cstdint>
#include <stdexcept>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define REDOUBLE_INLINE __forceinline
#define REDOUBLE_FAST_TARGET
#else
// Loops are templates inlined into one function per code path, so that no
// function shared with the portable path is ever compiled for AVX2.
#define REDOUBLE_INLINE inline __attribute__((always_inline))
#define REDOUBLE_FAST_TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

// The same for a recursive search, which cannot be inlined. Every function defined between the two
// must belong to one code path; headers with any others must be included before.
#define REDOUBLE_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define REDOUBLE_BEGIN_FAST_CODE \
  REDOUBLE_PRAGMA(               \
      clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function))
#define REDOUBLE_END_FAST_CODE REDOUBLE_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define REDOUBLE_BEGIN_FAST_CODE \
  REDOUBLE_PRAGMA(GCC push_options) REDOUBLE_PRAGMA(GCC target("avx2,bmi,bmi2,popcnt"))
#define REDOUBLE_END_FAST_CODE REDOUBLE_PRAGMA(GCC pop_options)
#else
#define REDOUBLE_BEGIN_FAST_CODE
#define REDOUBLE_END_FAST_CODE
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define REDOUBLE_HAS_FAST_PATH 1
#else
#define REDOUBLE_HAS_FAST_PATH 0
#endif

namespace redouble {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

constexpr std::size_t cache_line = 64;

// Python sees the exception as ValueError.
inline void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

// Fibonacci hashing: the hash of `bits` is in the top bits of the result.
constexpr u64 golden_ratio = 0x9e37'79b9'7f4a'7c15;
REDOUBLE_INLINE u64 hashed(u64 bits) { return bits * golden_ratio; }

// Which instructions the loops use. Both paths give identical results.
enum class CodePath { portable, bmi2 };

CodePath fastest_code_path();

struct Wide {
  u64 high;
  u64 low;
};

REDOUBLE_INLINE Wide multiply_wide(u64 a, u64 b) {
#if defined(__SIZEOF_INT128__)
  __extension__ const auto product = static_cast<unsigned __int128>(a) * b;
  return {static_cast<u64>(product >> 64), static_cast<u64>(product)};
#else
  return {__umulh(a, b), a * b};
#endif
}

}  // namespace redouble

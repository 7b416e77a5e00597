// Random words, and whole numbers drawn from them without bias.
#pragma once

#include <array>
#include <bit>

#include "common/platform.hpp"

namespace redouble {

// Blackman and Vigna's xoshiro256++.
class Random {
 public:
  using State = std::array<u64, 4>;

  explicit Random(const State& state) : a_(state[0]), b_(state[1]), c_(state[2]), d_(state[3]) {}

  REDOUBLE_INLINE u64 word() {
    const u64 result = std::rotl(a_ + d_, 23) + a_;
    const u64 shifted = b_ << 17;
    c_ ^= a_;
    d_ ^= b_;
    b_ ^= c_;
    a_ ^= d_;
    c_ ^= shifted;
    d_ = std::rotl(d_, 45);
    return result;
  }

  // Lemire's method: multiply, and redraw the few words that would favour some results.
  REDOUBLE_INLINE u64 below(u64 bound) {
    for (;;) {
      const Wide product = multiply_wide(word(), bound);
      if (is_fair(product.low, bound)) return product.high;
    }
  }

  // Four independent numbers from one word.
  REDOUBLE_INLINE std::array<u32, 4> below_each(const std::array<u16, 4>& bounds) {
    const u64 outcomes = u64{bounds[0]} * bounds[1] * (u64{bounds[2]} * bounds[3]);
    for (;;) {
      const Wide a = multiply_wide(word(), bounds[0]);
      const Wide b = multiply_wide(a.low, bounds[1]);
      const Wide c = multiply_wide(b.low, bounds[2]);
      const Wide d = multiply_wide(c.low, bounds[3]);
      if (is_fair(d.low, outcomes)) {
        return {static_cast<u32>(a.high), static_cast<u32>(b.high), static_cast<u32>(c.high),
                static_cast<u32>(d.high)};
      }
    }
  }

 private:
  static REDOUBLE_INLINE bool is_fair(u64 remainder, u64 outcomes) {
    if (remainder >= outcomes) [[likely]] {
      return true;
    }
    return remainder >= (0 - outcomes) % outcomes;
  }

  u64 a_, b_, c_, d_;
};

// The SplitMix64 step, as a hash of the `position`th value in the sequence named by `key`.
REDOUBLE_INLINE u64 scramble(u64 key, u64 position) {
  u64 x = key + position * golden_ratio;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace redouble

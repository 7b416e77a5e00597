// A hand as one word, and the bit operations on it for each code path.
#pragma once

#include <array>

#include "common/platform.hpp"

namespace redouble {

// Sixteen bits a suit from spades upwards; within a suit the two is bit 0.
using Hand = u64;
using Deal = std::array<Hand, 4>;

constexpr u32 ranks = 13;
constexpr u32 holdings = 1u << ranks;
constexpr Hand whole_pack = 0x1fff'1fff'1fff'1fff;
constexpr u32 shape_codes = 14 * 14 * 14;

REDOUBLE_INLINE u32 holding(Hand hand, u32 suit) {
  return static_cast<u32>(hand >> (16 * suit)) & (holdings - 1);
}

struct BitTables {
  std::array<u8, holdings> length;
  // [mask][bits], seven bits at a time.
  std::array<std::array<u8, 128>, 128> deposit;
  // Ordered by size, then by value: the first choose[n][k] sets of size k lie in the low n bits.
  std::array<u16, holdings> subsets;
  std::array<u16, ranks + 1> first_subset;
  std::array<std::array<u16, ranks + 1>, ranks + 1> choose;
};

extern const BitTables bit_tables;

REDOUBLE_INLINE u32 nth_subset(u32 size, u32 index) {
  return bit_tables.subsets[bit_tables.first_subset[size] + index];
}

struct PortableBits {
  static REDOUBLE_INLINE u32 length(u32 cards) { return bit_tables.length[cards]; }

  // Spreads the low bits of `bits` over the cards of `pool`.
  static REDOUBLE_INLINE u32 deposit_in_suit(u32 bits, u32 pool) {
    const u32 low = pool & 127;
    const u32 upper = bit_tables.deposit[pool >> 7][(bits >> length(low)) & 127];
    return bit_tables.deposit[low][bits & 127] | upper << 7;
  }

  static REDOUBLE_INLINE Hand deposit(u64 bits, Hand pool) {
    Hand hand = 0;
    for (u32 suit = 0; suit < 4; ++suit) {
      const u32 cards = holding(pool, suit);
      hand |= Hand{deposit_in_suit(static_cast<u32>(bits), cards)} << (16 * suit);
      bits >>= length(cards);
    }
    return hand;
  }
};

#if REDOUBLE_HAS_FAST_PATH
// Assembly, because GCC will not inline an intrinsic through a template with no target.
struct Bmi2Bits {
  static REDOUBLE_INLINE u32 length(u32 cards) {
#if defined(_MSC_VER) && !defined(__clang__)
    return __popcnt(cards);
#else
    return static_cast<u32>(__builtin_popcount(cards));
#endif
  }

  static REDOUBLE_INLINE Hand deposit(u64 bits, Hand pool) {
#if defined(_MSC_VER) && !defined(__clang__)
    return _pdep_u64(bits, pool);
#else
    Hand hand;
    __asm__("pdep %2, %1, %0" : "=r"(hand) : "r"(bits), "r"(pool));
    return hand;
#endif
  }

  static REDOUBLE_INLINE u32 deposit_in_suit(u32 bits, u32 pool) {
    return static_cast<u32>(deposit(bits, pool));
  }
};
#endif

// The club length is left out: it follows from the number of cards.
template <class Bits>
REDOUBLE_INLINE u32 shape_code(Hand hand) {
  return (Bits::length(holding(hand, 0)) * 14 + Bits::length(holding(hand, 1))) * 14 +
         Bits::length(holding(hand, 2));
}

}  // namespace redouble

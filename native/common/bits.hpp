// A hand as one word, and the bit operations on it for each code path.
#pragma once

#include <array>
#include <string_view>

#include "common/platform.hpp"

namespace redouble {

// Sixteen bits a suit from spades upwards; within a suit the two is bit 0.
using Hand = u64;
using Deal = std::array<Hand, 4>;

constexpr u32 suit_bits = 16, hand_bits = 4 * suit_bits;
constexpr u32 ranks = 13, pack_size = 4 * ranks;
// The strain after the four suits.
constexpr u32 notrump = 4;
constexpr u32 holdings = 1u << ranks;
constexpr Hand whole_pack = 0x1fff'1fff'1fff'1fff;
constexpr std::string_view rank_letters = "23456789TJQKA", suit_letters = "SHDC";

// Whether a card takes the trick from the `best` one so far. Both are bit numbers.
inline bool takes_trick(u32 card, u32 best, u32 trump) {
  return card / suit_bits == best / suit_bits ? card > best : card / suit_bits == trump;
}

REDOUBLE_INLINE u32 holding(Hand hand, u32 suit) {
  return static_cast<u32>(hand >> (suit_bits * suit)) & (holdings - 1);
}

// Look-up tables for counting, choosing and placing the cards of a suit.
struct BitTables {
  static constexpr u32 deposit_bits = 7, deposit_size = 1 << deposit_bits;

  std::array<u8, holdings> length;
  // [mask][bits], half a suit at a time.
  std::array<std::array<u8, deposit_size>, deposit_size> deposit;
  // Ordered by size, then by value: the first choose[n][k] sets of size k lie in the low n bits.
  std::array<u16, holdings> subsets;
  std::array<u16, ranks + 1> first_subset;
  std::array<std::array<u16, ranks + 1>, ranks + 1> choose;
};

extern const BitTables bit_tables;

REDOUBLE_INLINE u32 nth_subset(u32 size, u32 index) {
  return bit_tables.subsets[bit_tables.first_subset[size] + index];
}

// Counts and places cards by table, on any processor.
struct PortableBits {
  static REDOUBLE_INLINE u32 length(u32 cards) { return bit_tables.length[cards]; }

  // Spreads the low bits of `bits` over the cards of `pool`.
  static REDOUBLE_INLINE u32 deposit_in_suit(u32 bits, u32 pool) {
    constexpr u32 half = BitTables::deposit_bits, low_half = BitTables::deposit_size - 1;
    const u32 low = pool & low_half;
    const u32 upper = bit_tables.deposit[pool >> half][(bits >> length(low)) & low_half];
    return bit_tables.deposit[low][bits & low_half] | upper << half;
  }

  static REDOUBLE_INLINE Hand deposit(u64 bits, Hand pool) {
    Hand hand = 0;
    for (u32 suit = 0; suit < 4; ++suit) {
      const u32 cards = holding(pool, suit);
      hand |= Hand{deposit_in_suit(static_cast<u32>(bits), cards)} << (suit_bits * suit);
      bits >>= length(cards);
    }
    return hand;
  }
};

#if REDOUBLE_HAS_FAST_PATH
// The same with BMI2. Assembly, as GCC will not inline an intrinsic into a template with no target.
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

// A shape code has a digit for each suit's length. Clubs follow from the number of cards.
constexpr u32 shape_base = ranks + 1, shape_codes = shape_base * shape_base * shape_base;

constexpr std::array<u32, 3> lengths_in_code(u32 code) {
  return {code / (shape_base * shape_base), code / shape_base % shape_base, code % shape_base};
}

template <class Bits>
REDOUBLE_INLINE u32 shape_code(Hand hand) {
  return (Bits::length(holding(hand, 0)) * shape_base + Bits::length(holding(hand, 1))) *
             shape_base +
         Bits::length(holding(hand, 2));
}

}  // namespace redouble

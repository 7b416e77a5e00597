// What the order of leads is judged by. It bears on speed alone.
//
// The judge is a small network, fitted by tools/lead_training to pick the lead whose proof is
// cheapest. Each suit selects two rows of weights, and the target one. A suit's units are the sum
// of its rows' `own` halves and all rows' `shared` halves. Each kind of lead has eight units, which
// are clipped at `zero`, the even ones from below and the odd ones from above, and added up to its
// cost.
#pragma once

#include "ending.hpp"

namespace redouble::solver::leads {

constexpr u32 kinds = 4, units_per_kind = 8, unit_count = kinds * units_per_kind;
// Units wrap around. The target's row adds this, so that they seldom do.
constexpr u8 zero = 128;
// Added to the cost of all but the lead that last succeeded at the same suit lengths.
constexpr u16 cost_of_change = 300;

struct alignas(64) Row {
  std::array<u8, unit_count> own;
  std::array<u8, unit_count> shared;
};

// A suit is in notrump, the trump suit or a side suit.
constexpr u32 rows_per_feature = 3 * 256;
constexpr u32 first_target_row = 2 * rows_per_feature;
constexpr u32 row_count = first_target_row + 13 * 13;

using Weights = std::array<Row, row_count>;
extern const Weights weights;

// Row numbers, sixteen bits a suit: for who holds the top four cards, and for the four hands'
// lengths up to three.
REDOUBLE_INLINE std::array<u64, 2> suit_rows(const Ending& ending, Cards trumps) {
  const u64 roles = only_if(ending.all & trumps, 2 * each_suit - 1) << 8;
  const u64 tops = (ending.opponents() & 15 * each_suit) | (ending.late_seats() & 15 * each_suit)
                                                               << 4;
  u64 lengths = 0;
  for (const Tally shape : ending.shapes)
    lengths =
        4 * lengths + (shape & each_suit) + (shape >> 1 & each_suit) + (shape >> 2 & each_suit);
  return {roles + tops, roles + lengths + rows_per_feature * each_suit};
}

REDOUBLE_INLINE u32 target_row(const Ending& ending) {
  return first_target_row + static_cast<u32>((ending.tricks_left - 1) * 13 + ending.target - 1);
}

// Of each suit's choices: the highest, the lowest, the second and the third. Any more come last.
REDOUBLE_INLINE std::array<Cards, kinds> by_kind(Cards choices) {
  const Cards highest = highest_of_each_suit(choices);
  const Cards lowest = lowest_of_each_suit(choices ^ highest);
  const Cards middle = choices ^ highest ^ lowest, second = highest_of_each_suit(middle);
  return {highest, lowest, second, highest_of_each_suit(middle ^ second)};
}

// A lead's key is its cost, then its kind in two bits, then its suit in two. The least goes first.
REDOUBLE_INLINE Cards cards_with_key(const std::array<Cards, kinds>& cards, u32 key) {
  return cards[key >> 2 & 3] & first_suit << 16 * (key & 3);
}

}  // namespace redouble::solver::leads

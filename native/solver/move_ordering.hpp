// Move ordering for the double-dummy search. It bears on speed alone.
//
// Later seats play by rules. Leads are ordered by a small network, fitted by tools/lead_training to
// pick the lead whose proof is cheapest. Each suit selects two rows of weights, and the target one.
// A suit's units are the sum of its rows' `own` halves and all rows' `shared` halves. Each kind of
// lead has eight units, which are clipped at `zero`, the even ones from below and the odd ones from
// above, and added up to its cost.
#pragma once

#include "solver/ending.hpp"

namespace redouble::solver {

namespace leads {

constexpr u32 kinds = 4, units_per_kind = 8, unit_count = kinds * units_per_kind;
// Leads are numbered by kind, then suit.
constexpr u32 count = 4 * kinds, number_bits = 4;
// Units wrap around. The target's row adds this, so that they seldom do.
constexpr u8 zero = 128;
// Added to the cost of all but the lead that last succeeded at the same suit lengths.
constexpr u16 cost_of_change = 300;

struct alignas(cache_line) Row {
  std::array<u8, unit_count> own;
  std::array<u8, unit_count> shared;
};

// A suit's role is to be in notrump, the trump suit or a side suit.
constexpr u32 role_count = 3, feature_bits = 8, rows_per_feature = role_count << feature_bits;
constexpr u32 first_target_row = 2 * rows_per_feature;
constexpr u32 row_count = first_target_row + ranks * ranks;

using Weights = std::array<Row, row_count>;
extern const Weights weights;

// Row numbers, sixteen bits a suit: for who holds the top four cards, and for the four hands'
// lengths up to three.
REDOUBLE_INLINE std::array<u64, 2> suit_rows(const Ending& ending, Cards trumps) {
  const u64 roles = only_if(ending.all & trumps, 2 * each_suit - 1) << feature_bits;
  constexpr Cards top_four = 0b1111 * each_suit;
  const u64 tops = (ending.opponents() & top_four) | (ending.late_seats() & top_four) << 4;
  u64 lengths = 0;
  for (const SuitCounts shape : ending.shapes)
    lengths =
        4 * lengths + (shape & each_suit) + (shape >> 1 & each_suit) + (shape >> 2 & each_suit);
  return {roles + tops, roles + lengths + rows_per_feature * each_suit};
}

REDOUBLE_INLINE u32 target_row(const Ending& ending) {
  return first_target_row +
         static_cast<u32>((ending.tricks_left - 1) * int{ranks} + ending.target - 1);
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
  return cards[key >> 2 & 3] & first_suit << suit_bits * (key & 3);
}

}  // namespace leads

// The card to try when `choices` are of the suit led. A `killer` is what last did better than the
// first card tried.
template <u32 seat>
REDOUBLE_INLINE Card following(const Ending& ending, const Trick& trick, Cards choices,
                               Card killer) {
  const bool partner_is_winning = trick.best & ending.hands[seat ^ 2];
  Cards wanted = only_if(!partner_is_winning, above(trick.best, choices));
  if constexpr (seat == second_hand) {
    // Win if partner cannot, or else cover what he cannot.
    const Cards partners = trick.contenders(ending.hands[fourth_hand]);
    const Card threat = first_of(trick.best | trick.contenders(ending.hands[third_hand]));
    wanted = either(only_if(!above(threat, partners), above(threat, choices)),
                    only_if(!above(trick.best, partners), wanted));
  } else if constexpr (seat == third_hand) {
    // Win, or else force out the last hand's best card.
    const auto beating = [&](Cards theirs) {
      const Card threat = first_of(trick.best | theirs);
      return only_if(!(threat & ending.hands[leader]), above(threat, choices));
    };
    const Cards last = trick.contenders(ending.hands[fourth_hand]);
    wanted = either(beating(last), either(beating(last ^ first_of(last)), wanted));
  }
  return either(choices & killer, last_of(either(wanted, choices)));
}

// Always discarding by one simple rule makes lines meet again, which beats discarding well.
REDOUBLE_INLINE Card lowest_of_longest(Cards choices, SuitCounts shape) {
  const SuitCounts lengths = shape & suits_with(choices);
  const SuitCounts pairs = lengths | lengths >> 2 * suit_bits;
  const u64 longest = last_of((pairs | pairs >> suit_bits) & first_suit);
  return last_of(choices & suit_of(last_of(lengths & longest * each_suit)));
}

// Ruff unless the trick is partner's: high enough to win if possible.
template <u32 seat>
REDOUBLE_INLINE Card when_void(const Ending& ending, const Trick& trick, Cards choices,
                               Card killer) {
  const Cards plain = choices & ~trick.trumps;
  const Cards discards = either(plain & suits_with(killer), either(plain, choices));
  const Card discard = lowest_of_longest(discards, ending.shapes[seat]);
  if (plain == choices) return discard;
  const Cards next = seat == fourth_hand ? 0 : trick.contenders(ending.hands[(seat + 1) % 4]);
  const Card threat = first_of(trick.best | next);
  const bool partner_wins = seat == second_hand
                                ? above(threat, trick.contenders(ending.hands[fourth_hand]))
                                : threat & ending.hands[seat ^ 2];
  const Cards trumps = only_if(!partner_wins, choices & trick.trumps);
  const Card ruff = last_of(either(above(threat, trumps), above(trick.best, trumps)));
  return either(ruff, discard);
}

// Positions in which the same card is likely to be right get the same hash, in the top bits.
template <u32 seat>
REDOUBLE_INLINE u64 killer_key(const Ending& ending, const Trick& trick, bool follows) {
  if (!follows) return hashed(hashed(ending.shapes[seat]) + place_of(trick.led_suit) + seat);
  const u64 holders = (ending.opponents() & trick.led_suit) |
                      std::rotl(ending.late_seats() & trick.led_suit, suit_bits) |
                      std::rotl(ending.all & trick.led_suit, 2 * suit_bits);
  return hashed(hashed(holders) + trick.played);
}

}  // namespace redouble::solver

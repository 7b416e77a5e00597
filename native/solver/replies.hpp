// Rules for the card that the second, third and fourth hands try first. They bear on speed alone.
#pragma once

#include "ending.hpp"

namespace redouble::solver {

// `choices` are all of the suit led. A `habit` is what last did better than the first card tried.
template <u32 seat>
REDOUBLE_INLINE Card following(const Ending& ending, const Trick& trick, Cards choices,
                               Card habit) {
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
  return either(choices & habit, last_of(either(wanted, choices)));
}

// Always discarding by one simple rule makes lines meet again, which beats discarding well.
REDOUBLE_INLINE Card lowest_of_longest(Cards choices, Tally shape) {
  const Tally lengths = shape & suits_with(choices);
  const Tally pairs = lengths | lengths >> 32;
  const u64 longest = last_of((pairs | pairs >> 16) & first_suit);
  return last_of(choices & suit_of(last_of(lengths & longest * each_suit)));
}

// Ruff unless the trick is partner's: high enough to win if possible.
template <u32 seat>
REDOUBLE_INLINE Card when_void(const Ending& ending, const Trick& trick, Cards choices,
                               Card habit) {
  const Cards plain = choices & ~trick.trumps;
  const Cards discards = either(plain & suits_with(habit), either(plain, choices));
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

// Situations in which the same card is likely to be right get the same hash, in the top bits.
template <u32 seat>
REDOUBLE_INLINE u64 situation(const Ending& ending, const Trick& trick, bool follows) {
  if (!follows) return hashed(hashed(ending.shapes[seat]) + place_of(trick.led_suit) + seat);
  const u64 holders = (ending.opponents() & trick.led_suit) |
                      std::rotl(ending.late_seats() & trick.led_suit, 16) |
                      std::rotl(ending.all & trick.led_suit, 32);
  return hashed(hashed(holders) + trick.played);
}

}  // namespace redouble::solver

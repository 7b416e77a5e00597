// The search's view of a position, in which all that cannot matter has been taken out.
#pragma once

#include <array>
#include <bit>

#include "../platform.hpp"

#ifndef STAT
#define STAT(x)
#endif
namespace redouble::solver {

// Sixteen bits a suit, with trumps first. A suit's best card still in play is its bit 0 and the
// others follow without gaps, so of two cards that can win a trick the smaller number does.
using Cards = u64;
// A set of one card.
using Card = u64;

constexpr Cards first_suit = 0x1fff;
constexpr Cards top_cards = 0x0001'0001'0001'0001;
constexpr Cards any_card = first_suit * top_cards;

// Seats count from the leader.
constexpr u32 leader = 0, second_hand = 1, partner = 2, fourth_hand = 3;

REDOUBLE_INLINE u32 place_of(Card card) { return static_cast<u32>(std::countr_zero(card)); }
REDOUBLE_INLINE u32 suit_shift(Card card) { return place_of(card) & 48; }
REDOUBLE_INLINE Cards suit_of(Card card) { return first_suit << suit_shift(card); }
REDOUBLE_INLINE Card first_of(Cards cards) { return cards & (0 - cards); }
REDOUBLE_INLINE Cards card_and_higher(Card card) { return (2 * card - 1) & suit_of(card); }

// The best card of each run of touching cards.
REDOUBLE_INLINE Cards run_tops(Cards cards) { return cards & ~(cards << 1); }
// The run of `cards` that begins with `top`.
REDOUBLE_INLINE Cards run_from(Card top, Cards cards) { return cards & ~(cards + top); }

// Adds to each card all the higher ones of its suit.
REDOUBLE_INLINE Cards with_higher_cards(Cards cards) {
  cards |= (cards >> 1) & any_card;
  cards |= (cards >> 2) & any_card;
  cards |= (cards >> 4) & (0x0fff * top_cards);
  return cards | ((cards >> 8) & (0x00ff * top_cards));
}

// All sixteen suit lengths: sixteen bits a suit, and four of them a seat.
using Lengths = u64;

// One seat's lengths, each in its suit's sixteen bits.
REDOUBLE_INLINE u64 lengths_of(Lengths lengths, u32 seat) {
  return (lengths >> (4 * seat)) & (15 * top_cards);
}

REDOUBLE_INLINE Lengths counted_from(Lengths lengths, u32 seat) {
  const u64 stay = (0xffffu >> (4 * seat)) * top_cards;
  return ((lengths >> (4 * seat)) & stay) | ((lengths << (16 - 4 * seat)) & ~stay);
}

// A position between tricks.
struct Ending {
  std::array<Cards, 4> hands;
  Cards all;
  Lengths lengths;
  // `first_suit`, or nothing in notrump.
  Cards trumps;
  int tricks_left;
  // What the leader's side has to take.
  int target;

  // Together these two tell who holds each card.
  REDOUBLE_INLINE Cards opponents() const { return hands[second_hand] | hands[fourth_hand]; }
  REDOUBLE_INLINE Cards late_seats() const { return hands[partner] | hands[fourth_hand]; }
};

// The trick that is being played to an ending.
struct Trick {
  Cards played = 0;
  Cards led_suit = 0;
  Card best = 0;
  u32 winner = leader;
  // What the trick takes from the ending's `lengths`.
  Lengths taken = 0;

  REDOUBLE_INLINE Cards legal_cards(Cards hand) const {
    return hand & led_suit ? hand & led_suit : hand;
  }

  REDOUBLE_INLINE Cards cards_that_beat_it(Cards trumps) const {
    return (led_suit | trumps) & (best - 1);
  }

  REDOUBLE_INLINE Trick with(Card card, u32 seat, Cards trumps) const {
    const Lengths one = Lengths{1} << (suit_shift(card) + 4 * seat);
    if (seat == leader) return {card, suit_of(card), card, leader, one};
    const bool wins = card & cards_that_beat_it(trumps);
    return {played | card, led_suit, wins ? card : best, wins ? seat : winner, taken + one};
  }
};

// Whether the leader's side reaches its target, and the cards whose rank decided that. The answer
// holds wherever the suit lengths and the holders of those cards are the same. With any card, all
// higher ones of its suit are among them.
struct Proof {
  static constexpr u64 success = u64{1} << 63;
  // Marks a proof as missing.
  static constexpr u64 missing = u64{1} << 62;

  u64 bits;

  static constexpr Proof none() { return {missing}; }
  static constexpr Proof made(Cards deciders) { return {deciders | success}; }
  static constexpr Proof failed(Cards deciders) { return {deciders}; }

  REDOUBLE_INLINE bool found() const { return bits != missing; }
  REDOUBLE_INLINE bool makes() const { return bits & success; }
  REDOUBLE_INLINE Cards deciders() const { return bits & any_card; }
};

}  // namespace redouble::solver

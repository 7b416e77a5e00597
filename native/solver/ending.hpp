// The search's view of a position, from which all that cannot matter has been taken out.
#pragma once

#include <array>

#include "solver/cards.hpp"

namespace redouble::solver {

// Seats count from the leader.
constexpr u32 leader = 0, second_hand = 1, third_hand = 2, fourth_hand = 3;

// All sixteen suit lengths: sixteen bits a suit, and four of them a seat.
using Lengths = u64;
constexpr u32 length_bits = 4, length_mask = (1 << length_bits) - 1;

REDOUBLE_INLINE Lengths counted_from(Lengths lengths, u32 seat) {
  const u64 stay = (u32{UINT16_MAX} >> (length_bits * seat)) * each_suit;
  return ((lengths >> (length_bits * seat)) & stay) |
         ((lengths << (suit_bits - length_bits * seat)) & ~stay);
}

// A position between tricks.
struct Ending {
  std::array<Cards, 4> hands;
  // Each hand's suit lengths, which `lengths` holds too.
  std::array<SuitCounts, 4> shapes;
  Cards all;
  Lengths lengths;
  int tricks_left;
  // What the leader's side has to take: from 1 to `tricks_left`.
  int target;

  // Fills in one seat of an ending that started empty.
  REDOUBLE_INLINE void set_hand(u32 seat, Cards hand) {
    hands[seat] = hand;
    all |= hand;
    for (u32 suit = 0; suit < 4; ++suit) {
      const u64 length = bit_tables.length[holding(hand, suit)];
      shapes[seat] |= ((u64{1} << length) - 1) << suit_bits * suit;
      lengths |= length << (suit_bits * suit + length_bits * seat);
    }
  }

  // Together these two tell who holds each card.
  REDOUBLE_INLINE Cards opponents() const { return hands[second_hand] | hands[fourth_hand]; }
  REDOUBLE_INLINE Cards late_seats() const { return hands[third_hand] | hands[fourth_hand]; }

  REDOUBLE_INLINE int trump_length(u32 seat) const {
    return static_cast<int>(lengths >> (length_bits * seat) & length_mask);
  }
};

// The trick that is being played to an ending.
struct Trick {
  // `first_suit`, or nothing in notrump.
  Cards trumps;
  Cards played = 0;
  Cards led_suit = 0;
  Card best = 0;

  REDOUBLE_INLINE Cards legal_cards(Cards hand) const { return either(hand & led_suit, hand); }

  // What a hand may play other than discards.
  REDOUBLE_INLINE Cards contenders(Cards hand) const {
    return either(hand & led_suit, hand & trumps);
  }

  REDOUBLE_INLINE Trick with(Card card, u32 seat) const {
    if (seat == leader) return {trumps, card, suit_of(card), card};
    return {trumps, played | card, led_suit, first_of(best | (card & (led_suit | trumps)))};
  }
};

// Whether the leader's side reaches its target, and the relevant cards: those whose rank
// settled it. The answer holds wherever the suit lengths and the holders of the relevant cards are
// the same. With any card, all higher ones of its suit are relevant too.
struct Proof {
  static constexpr u64 success = u64{1} << 63;
  static constexpr u64 missing = u64{1} << 62;
  // Within a trick: some line of the proof has this seat beat another card of the same suit.
  static constexpr u64 won_by_rank(u32 seat) { return u64{1} << (suit_bits * seat + ranks); }

  // The relevant cards, with those flags between their suits.
  u64 bits;

  static constexpr Proof none() { return {missing}; }
  static constexpr Proof made(Cards relevant_cards) { return {relevant_cards | success}; }
  static constexpr Proof failed(Cards relevant_cards) { return {relevant_cards}; }

  REDOUBLE_INLINE bool found() const { return bits != missing; }
  REDOUBLE_INLINE bool makes() const { return bits & success; }
  REDOUBLE_INLINE Cards relevant_cards() const { return bits & any_card; }
};

}  // namespace redouble::solver

// Sets of cards as the search holds them, with operations on all four suits at once.
//
// A wrongly predicted branch costs as much as a hundred of these, so the search chooses between
// values with `either` and `only_if` where it can.
#pragma once

#include <bit>

#include "common/bits.hpp"

namespace redouble::solver {

// Sixteen bits a suit, with trumps first. A suit's best card still in play is its bit 0 and the
// others follow without gaps, so of two cards that can win a trick the smaller number does.
using Cards = u64;
// A set of one card, or of none.
using Card = u64;
// A number for each suit, as that many bits from its bit 0 up. So `&` takes the smaller of two,
// `|` the larger, and counting the bits adds up the suits.
using SuitCounts = u64;

// Multiplies a value for the first suit into one for each.
constexpr u64 each_suit = 0x0001'0001'0001'0001;
constexpr Cards top_cards = each_suit;
constexpr Cards first_suit = holdings - 1;
constexpr Cards any_card = first_suit * each_suit;

REDOUBLE_INLINE u64 only_if(bool holds, u64 bits) { return bits & (0 - u64{holds}); }
REDOUBLE_INLINE Cards either(Cards first_choice, Cards otherwise) {
  return first_choice ? first_choice : otherwise;
}

REDOUBLE_INLINE u32 place_of(Card card) { return static_cast<u32>(std::countr_zero(card)); }
REDOUBLE_INLINE u32 suit_shift(Card card) { return place_of(card) & (3 * suit_bits); }
REDOUBLE_INLINE Cards suit_of(Card card) { return first_suit << suit_shift(card); }

// A card in a few bits, and 0 for none.
constexpr u32 card_code_bits = 6, card_code_mask = (1 << card_code_bits) - 1;
REDOUBLE_INLINE u8 card_code(Card card) {
  return static_cast<u8>((place_of(card) + 1) & card_code_mask);
}
REDOUBLE_INLINE Card coded_card(u32 code) { return (Card{1} << code) >> 1; }

// The highest card of the first suit there is, and the lowest of the last.
REDOUBLE_INLINE Card first_of(Cards cards) { return cards & (0 - cards); }
REDOUBLE_INLINE Card last_of(Cards cards) {
  return cards & (Card{1} << (int{hand_bits - 1} ^ std::countl_zero(cards | 1)));
}

// Those of `cards` that come before `card`: the higher ones, if all can win the trick.
REDOUBLE_INLINE Cards above(Card card, Cards cards) { return cards & (card - 1); }

// The best card of each run of touching cards.
REDOUBLE_INLINE Cards run_tops(Cards cards) { return cards & ~(cards << 1); }
// The run of `cards` that begins with `top`.
REDOUBLE_INLINE Cards run_from(Card top, Cards cards) { return cards & ~(cards + top); }
// How many of each suit's top cards in a row are among `cards`.
REDOUBLE_INLINE SuitCounts top_runs(Cards cards) { return run_from(top_cards, cards); }

// Adds to each card all the higher ones of its suit. The masks keep the suits apart.
REDOUBLE_INLINE Cards with_higher_cards(Cards cards) {
  cards |= (cards >> 1) & any_card;
  cards |= (cards >> 2) & any_card;
  cards |= (cards >> 4) & (0x0fff * each_suit);
  return cards | ((cards >> 8) & (0x00ff * each_suit));
}

REDOUBLE_INLINE Cards highest_of_each_suit(Cards cards) {
  return cards & ~((cards | each_suit << (suit_bits - 1)) - each_suit);
}
REDOUBLE_INLINE Cards lowest_of_each_suit(Cards cards) {
  return cards & ~(with_higher_cards(cards) >> 1);
}

// Every card of the suits in which there are `cards`.
REDOUBLE_INLINE Cards suits_with(Cards cards) {
  const u64 carries = (cards + any_card) & (each_suit << ranks);
  return carries - (carries >> ranks);
}

REDOUBLE_INLINE SuitCounts one_less(SuitCounts counts, Cards suit) {
  return counts & ((counts >> 1) | ~suit);
}

}  // namespace redouble::solver

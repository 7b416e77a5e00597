// Cards that are placed before the shuffle.
#include <algorithm>
#include <bit>

#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

void stack(Deal& stacked, u32 seat, Hand cards) {
  for (u32 other = 0; other < 4; ++other) {
    if (const Hand both = other == seat ? 0 : cards & stacked[other]) {
      throw CommandError(std::string(seat_names[seat]) + " cannot have the " +
                         card_text(static_cast<u32>(std::countr_zero(both))) +
                         ": it is stacked for " + seat_names[other]);
    }
  }
  if (const int size = std::popcount(stacked[seat] | cards); size > static_cast<int>(ranks)) {
    throw CommandError(std::string(seat_names[seat]) + " would have " + std::to_string(size) +
                       " cards");
  }
  stacked[seat] |= cards;
}

Outcome stack_hand(Session& s, Words words) {
  expect(words.size() == 2 || words.size() == 5, "seat {spades hearts diamonds clubs}");
  const u32 seat = s.notation.seat(words[0]);
  const Holdings hand =
      words.size() == 2 ? s.notation.hand(words[1]) : s.notation.hand(words.subspan(1));
  stack(s.deck.stacked, seat, hand_of(hand));
  return {};
}

Outcome stack_cards(Session& s, Words words) {
  expect(words.size() >= 3 && words.size() % 2, "seat suit holding ?suit holding ...?");
  const u32 seat = s.notation.seat(words[0]);
  Hand cards = 0;
  for (std::size_t place = 1; place < words.size(); place += 2) {
    const u32 suit = s.notation.suit(words[place]);
    cards |= Hand{s.notation.holding(words[place + 1]).cards} << suit_bits * suit;
  }
  stack(s.deck.stacked, seat, cards);
  return {};
}

Outcome stacked_for(Session& s, Words words) {
  expect(words.size() == 1, "seat");
  std::array<Object*, 4> list;
  std::ranges::transform(holdings_in(s.deck.stacked[s.notation.seat(words[0])]), list.begin(),
                         [&](Holding holding) { return s.notation.of_holding(holding); });
  return s.tcl.of_list(list);
}

}  // namespace

void define_stacking(const SharedSession& s) {
  for (const std::string prefix : {"", "deck_"}) {
    s->tcl.define(prefix + "stack_hand", [s](Words words) { return stack_hand(*s, words); });
    s->tcl.define(prefix + "stack_cards", [s](Words words) { return stack_cards(*s, words); });
  }
  s->tcl.define("stacked", [s](Words words) { return stacked_for(*s, words); });
  s->tcl.define("reset_deck", [s](Words) {
    s->deck.stacked = {};
    return nullptr;
  });
}

}  // namespace redouble::tcl

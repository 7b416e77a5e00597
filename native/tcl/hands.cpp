// What a seat holds: north and its like, hand, spades and its like, whogets, lho and its like.
#include <algorithm>

#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

Object* lengths(const Session& s, const Holdings& hand, bool longest_first) {
  std::array<u32, 4> sizes;
  std::ranges::transform(hand, sizes.begin(), &Holding::length);
  if (longest_first) std::ranges::sort(sizes, std::greater{});
  std::array<Object*, 4> list;
  std::ranges::transform(sizes, list.begin(), [&](u32 n) { return s.notation.of_integer(n); });
  return s.tcl.of_list(list);
}

// One suit named gives its holding. Several, or none, give a list.
Object* shown(Session& s, const Holdings& hand, Words suits, Object* for_void) {
  expect(suits.size() <= 4, "?-void text? ?suit ...?");
  const auto [order, count] = s.notation.suit_order(suits);
  std::array<Object*, 4> list;
  for (std::size_t place = 0; place < count; ++place) {
    const Holding holding = hand[order[place]];
    list[place] = for_void && !holding.cards ? for_void : s.notation.of_holding(holding);
  }
  return count == 1 ? list[0] : s.tcl.of_list({list.data(), count});
}

Object* answer(Session& s, const Holdings& hand, Words words) {
  const std::string_view request = words.empty() ? "" : s.tcl.text(words[0]);
  if (request == "-void") {
    expect(words.size() >= 2, "-void text ?suit ...?");
    return shown(s, hand, words.subspan(2), words[1]);
  }
  if (request == "shape" || request == "pattern") {
    expect(words.size() == 1, request == "shape" ? "shape" : "pattern");
    return lengths(s, hand, request == "pattern");
  }
  if (request != "has") return shown(s, hand, words, nullptr);
  expect(words.size() > 1, "has card ?card ...?");
  const Hand cards = hand_of(hand);
  return s.notation.of_integer(std::ranges::count_if(
      words.subspan(1), [&](Object* card) { return cards >> s.notation.card(card) & 1; }));
}

// Through stack_cards, which an input format may have replaced.
void give_cards(Session& s, u32 seat, Words cards) {
  expect(!cards.empty(), "gets card ?card ...?");
  Hand given = 0;
  for (Object* card : cards) given |= Hand{1} << s.notation.card(card);
  for (u32 suit = 0; suit < 4; ++suit) {
    if (!holding(given, suit)) continue;
    s.tcl.invoke({s.tcl.of_text("::stack_cards"), s.notation.of_seat(seat),
                  s.notation.of_suit(suit), s.notation.of_holding({holding(given, suit)})});
  }
}

Object* seat_command(Session& s, u32 seat, Words words) {
  const std::string_view request = words.empty() ? "" : s.tcl.text(words[0]);
  if (request == "gets") {
    give_cards(s, seat, words.subspan(1));
    return nullptr;
  }
  if (request != "is") return answer(s, holdings_in(s.deck.hands()[seat]), words);
  expect(words.size() == 2 || words.size() == 5, "is {spades hearts diamonds clubs}");
  Object* hand = words.size() == 2 ? words[1] : s.tcl.of_list(words.subspan(1));
  return s.tcl.invoke({s.tcl.of_text("::stack_hand"), s.notation.of_seat(seat), hand});
}

Object* suit_length(Session& s, u32 suit, Words words) {
  const bool is_one_word = words.size() == 1;
  Object* first = words.empty() ? nullptr : words[0];
  const auto hand = s.take_hand(words);
  if (!hand && is_one_word) s.notation.seat(first);
  expect(hand && words.empty(), "seat");
  return s.notation.of_integer((*hand)[suit].length());
}

Object* holder(Session& s, Words words) {
  expect(words.size() == 1, "card");
  const u32 card = s.notation.card(words[0]);
  u32 seat = 0;
  while (seat < 3 && !(s.deck.hands()[seat] >> card & 1)) ++seat;
  return s.notation.of_seat(seat);
}

Object* deal_line(Session& s, Words words) {
  expect(words.empty(), "");
  std::string line;
  for (const Hand hand : s.deck.hands()) {
    for (const Holding holding : holdings_in(hand)) {
      line.append(s.tcl.text(s.notation.of_holding(holding))) += ' ';
    }
    line.back() = '|';
  }
  line.back() = '\n';
  return s.tcl.of_text(line);
}

}  // namespace

void define_hands(const SharedSession& s) {
  for (u32 place = 0; place < 4; ++place) {
    s->tcl.define(
        seat_names[place], [s, place](Words words) { return seat_command(*s, place, words); },
        "seat " + std::to_string(place));
    s->tcl.define(
        suit_names[place], [s, place](Words words) { return suit_length(*s, place, words); },
        "length " + std::to_string(place));
  }
  s->tcl.define(
      "hand",
      [s](Words words) {
        expect(!words.empty(), "{spades hearts diamonds clubs} ?request ...?");
        return answer(*s, s->notation.hand(words[0]), words.subspan(1));
      },
      "pure");
  s->tcl.define("whogets", [s](Words words) { return holder(*s, words); }, "whogets");
  s->tcl.define("format_deal_compact", [s](Words words) { return deal_line(*s, words); });
  for (const auto& [name, step] : {std::pair{"lho", 1u}, {"partner", 2u}, {"rho", 3u}}) {
    s->tcl.define(
        name,
        [s, places = step](Words words) {
          expect(words.size() == 1, "seat");
          return s->notation.of_seat((s->notation.seat(words[0]) + places) % 4);
        },
        "pure");
  }
}

}  // namespace redouble::tcl

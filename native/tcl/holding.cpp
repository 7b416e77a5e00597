// The command `holding`: one suit's cards as a set.
#include <algorithm>

#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

constexpr u32 the_nine = 1 << 7;

u32 cards_in_any(const Session& s, Words words) {
  u32 cards = 0;
  for (Object* word : words) cards |= s.notation.holding(word).cards;
  return cards;
}

bool are_disjoint(const Session& s, Words words) {
  u32 size = 0;
  for (Object* word : words) size += s.notation.holding(word).length();
  return size == Holding{cards_in_any(s, words)}.length();
}

// Cards below the lowest that counts are all alike.
bool matches(const Session& s, Words words) {
  expect(words.size() == 2 || words.size() == 3, "matches ?lowestRank? pattern holding");
  const Holding lowest = words.size() == 3 ? s.notation.holding(words[0]) : Holding{the_nine};
  if (lowest.length() != 1) throw CommandError(s.tcl.quoted(words[0]) + " is not one rank");
  const Holding pattern = s.notation.holding(words.last(2)[0]);
  const Holding holding = s.notation.holding(words.back());
  return pattern.length() == holding.length() && (pattern.cards ^ holding.cards) < lowest.cards;
}

// A number's bits above the thirteenth count its x's.
Holding decoded(const Session& s, Object* word) {
  const i64 number = s.tcl.integer(word);
  if (number >= 0 && number >> ranks <= ranks) {
    const Holding holding{static_cast<u32>(number) % holdings, static_cast<u32>(number) >> ranks};
    if (!(~holding.cards & ((1u << holding.spots) - 1))) return holding;
  }
  throw CommandError(s.tcl.quoted(word) + " is not the number of a holding: 0 to 8191");
}

Object* card_at(const Session& s, Words words) {
  expect(words.size() == 2, "index holding place");
  const std::string text = s.notation.holding(words[0]).text();
  const i64 place = s.tcl.integer(words[1]), size = std::ssize(text);
  if (place < -size || place >= size) return nullptr;
  return s.tcl.of_text(text.substr(static_cast<std::size_t>((place + size) % size), 1));
}

Object* holding_command(Session& s, Words words) {
  expect(!words.empty(), "subcommand ?argument ...?");
  const std::string_view request = s.tcl.text(words[0]);
  const Words rest = words.subspan(1);
  Notation& notation = s.notation;
  if (request == "length") {
    expect(rest.size() == 1, "length holding");
    return notation.of_integer(notation.holding(rest[0]).length());
  }
  if (request == "contains") {
    expect(rest.size() >= 2, "contains holding cards ?cards ...?");
    return notation.of_integer(
        !(cards_in_any(s, rest.subspan(1)) & ~notation.holding(rest[0]).cards));
  }
  if (request == "encode") {
    expect(rest.size() == 1, "encode holding");
    const Holding holding = notation.holding(rest[0]);
    return notation.of_integer(holding.cards | holding.spots << ranks);
  }
  if (request == "decode") {
    expect(rest.size() == 1, "decode number");
    return notation.of_holding(decoded(s, rest[0]));
  }
  if (request == "disjoint") return notation.of_integer(are_disjoint(s, rest));
  if (request == "union") return notation.of_holding({cards_in_any(s, rest)});
  if (request == "matches") return notation.of_integer(matches(s, rest));
  if (request == "index") return card_at(s, rest);
  throw CommandError(
      "unknown subcommand " + s.tcl.quoted(words[0]) +
      ": must be contains, decode, disjoint, encode, index, length, matches or union");
}

}  // namespace

void define_holding(const SharedSession& s) {
  s->tcl.define("holding", [s](Words words) { return holding_command(*s, words); }, "pure");
}

}  // namespace redouble::tcl

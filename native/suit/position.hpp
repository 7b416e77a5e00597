// One suit between two rounds, as declarer sees it, and the layouts that its missing cards may
// have.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "common/bits.hpp"

namespace redouble::suit {

// A card is a holding of one bit, so that cards compare as numbers. No card is 0.
using Cards = u32;

inline Cards lowest(Cards cards) { return cards & (0 - cards); }
inline u32 length(Cards cards) { return PortableBits::length(cards); }

// Hands are North 0 and South 1. The defenders are numbered by the hand that they play after.
constexpr u32 east = 0, west = 1, neither = 2, either = 3;

struct Position {
  std::array<Cards, 2> hands{};
  Cards missing = 0;
  // What West has played.
  Cards from_west = 0;
  // Entries in other suits, to each hand.
  std::array<u32, 2> entries{};
  // The hand that can lead without using an entry.
  u32 on_lead = either;
  // The defender who has shown out.
  u32 void_defender = neither;
  u32 won = 0;

  u32 rounds() const { return std::max(length(hands[0]), length(hands[1])); }
  bool has_free_entries() const {
    return entries[0] >= length(hands[0]) && entries[1] >= length(hands[1]);
  }
  bool is_on_lead(u32 hand) const { return on_lead == hand || on_lead == either; }
  bool can_lead(u32 hand) const { return hands[hand] && (is_on_lead(hand) || entries[hand]); }
  u32 hand_with(Cards card) const { return (hands[1] & card) != 0; }

  Position after(Cards lead, Cards second, Cards third, Cards fourth) const {
    const u32 hand = hand_with(lead);
    Position next = *this;
    next.hands[hand] ^= lead;
    next.hands[1 - hand] ^= third;
    next.missing ^= second | fourth;
    next.from_west |= hand == west ? second : fourth;
    next.entries[hand] -= !is_on_lead(hand);
    const bool wins = std::max(lead, third) > std::max(second, fourth);
    next.won += wins;
    next.on_lead = !wins ? neither : lead > third ? hand : 1 - hand;
    if (!second) next.void_defender = hand;
    if (!fourth) next.void_defender = 1 - hand;
    return next;
  }
};

// The missing cards fall into groups of equals, with none of declarer's between. A layout says how
// many of each group West has, and is numbered with those counts as digits, the lowest group's
// last.
constexpr u32 most_groups = 7;
using Layout = std::array<u8, most_groups>;

class Groups {
 public:
  explicit Groups(Cards missing) {
    for (Cards rest = missing; rest; rest &= ~groups_.back()) {
      groups_.push_back(rest & ~(rest + lowest(rest)));
    }
  }

  std::size_t size() const { return groups_.size(); }
  Cards operator[](std::size_t group) const { return groups_[group]; }

  std::vector<Layout> layouts(const Position& position) const {
    std::vector<Layout> all(1);
    for (std::size_t group = 0; group < size(); ++group) {
      const auto left = static_cast<u8>(length(position.missing & groups_[group]));
      if (position.void_defender == east) all[0][group] = left;
      if (position.void_defender != neither) continue;
      for (std::size_t at = 0, lower = all.size(); at < lower * left; ++at) {
        Layout next = all[at];
        ++next[group];
        all.push_back(next);
      }
    }
    return all;
  }

  // The number of a layout of the `missing` cards.
  u32 number(const Layout& layout, Cards missing) const {
    u32 number = 0;
    for (std::size_t group = size(); group-- > 0;) {
      number = number * (length(missing & groups_[group]) + 1) + layout[group];
    }
    return number;
  }

  // What a defender may play: the lowest card of each group, or none.
  std::vector<Cards> plays(Cards missing) const {
    std::vector<Cards> cards;
    for (const Cards group : groups_) {
      if (missing & group) cards.push_back(lowest(missing & group));
    }
    cards.push_back(0);
    return cards;
  }

  // Takes a defender's card out of the layout. False if he cannot play it, or show out if it is 0.
  bool play(Layout& layout, Cards missing, u32 defender, Cards card) const {
    for (std::size_t group = 0; group < size(); ++group) {
      const bool holds = layout[group] != (defender == west ? 0 : length(missing & groups_[group]));
      if (card & groups_[group]) {
        if (holds && defender == west) --layout[group];
        return holds;
      }
      if (!card && holds) return false;
    }
    return true;
  }

 private:
  std::vector<Cards> groups_;
};

}  // namespace redouble::suit

// The play as declarer sees it, with the defenders' cards in groups that are not told apart.
#pragma once

#include <algorithm>
#include <vector>

#include "solver/ending.hpp"

namespace redouble::single_dummy {

using solver::Card, solver::Cards;
using solver::first_of, solver::last_of, solver::place_of, solver::suit_of;

// Seats count from declarer, who is called South.
constexpr u32 south = 0, west = 1, north = 2, east = 3;

// `cards` are of the suit of `member`.
REDOUBLE_INLINE u32 count_in_suit(Cards cards, Card member) {
  return bit_tables.length[cards >> solver::suit_shift(member)];
}

// The rotation brings down the well-mixed top bits of the hash so far.
inline u64 hash_combine(u64 hash, u64 bits) { return hashed(std::rotl(hash, 29) + bits); }

// A kind of layout: West's cards as the trick began, of which only the number in each group counts.
struct Layout {
  Cards wests;
  u64 weight;
};
// In the order of `wests`, each once.
using Layouts = std::vector<Layout>;

// A point in the play, the same for all layouts.
// Cards are as in the solver. Those on the table stay in their hands until the trick is over.
struct PlayState {
  // South's and North's.
  std::array<Cards, 2> own{};
  Cards theirs = 0;
  // Own cards that are ranked below the defenders' last group, but really beat some of it.
  Cards doubtful = 0;
  Cards trumps = 0;
  // Every card is a group. Otherwise each run of the defenders' cards is one.
  bool is_exact = false;
  u32 leader = south;
  int tricks_left = 0, needed = 0;
  u32 played = 0;
  std::array<Card, 4> trick{};

  u32 turn() const { return (leader + played) % 4; }
  Card card_of(u32 seat) const { return trick[(seat - leader) % 4]; }
  Cards table() const { return trick[0] | trick[1] | trick[2] | trick[3]; }
  Cards led_suit() const { return played ? suit_of(trick[0]) : 0; }
  Card best() const { return first_of(table() & (led_suit() | trumps)); }
  Cards legal(Cards hand) const { return solver::either(hand & led_suit(), hand); }
  Cards hand(u32 seat, Cards wests) const {
    return seat == west ? wests : seat == east ? theirs ^ wests : own[seat / 2];
  }

  Cards group_tops() const { return is_exact ? theirs : solver::run_tops(theirs); }
  Cards group_from(Card top) const { return is_exact ? top : solver::run_from(top, theirs); }
  Cards group_of(Card card) const { return group_from(last_of(group_tops() & (2 * card - 1))); }

  // Declarer's and dummy's cards that may well win a trick by their rank.
  Cards working_cards() const;

  PlayState with(Card card) const {
    PlayState next = *this;
    next.trick[next.played++] = card;
    return next;
  }
  PlayState with_one_of(Cards group) const { return with(first_of(group & ~table())); }

  // A bit for each seat that may have won the full trick. It is the defenders' choice.
  u32 winners() const;
  PlayState next_trick(u32 winner) const;
  // Of a state between tricks.
  u64 hash() const;
  bool operator==(const PlayState&) const = default;
};

// The layout that stands for all with as many of each group. It interleaves the defenders' cards,
// so that either can win a trick, which makes it the hardest to solve double dummy.
Cards canonical_form(const PlayState& state, Cards wests);

// Sorts them and adds up the weights of those that are alike.
void merge(Layouts& layouts);
u64 weight_of(const Layouts& layouts);
bool has(const Layouts& layouts, Cards wests);
// Those in which the defender whose turn it is can play a card of the group.
Layouts allowing(const PlayState& state, Cards group, const Layouts& layouts);
// Takes from `alive` those of `tried` that are not `won`, and returns their weight.
u64 remove_lost(Layouts& alive, const Layouts& tried, const Layouts& won);

// Layouts carried from a full trick to the next.
class TrickTransition {
 public:
  TrickTransition(const PlayState& state, const Layouts& layouts);

  const Layouts& later() const { return later_; }
  // Those of the first layouts that become one of `some`.
  Layouts leading_to(const Layouts& some) const;

 private:
  const Layouts& earlier_;
  std::vector<Cards> images_;
  Layouts later_;
};

}  // namespace redouble::single_dummy

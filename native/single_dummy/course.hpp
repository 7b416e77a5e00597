// One course of the play as declarer sees it, with what the defenders' cards have told him.
#pragma once

#include "single_dummy/play_view.hpp"

namespace redouble::single_dummy {

// The arrays are West's and East's, in real cards.
struct Course {
  // Every card is a group of its own.
  PlayView view;
  std::array<Hand, 2> spent, voids;
  // Cards that the defender would usually have played by now.
  std::array<Hand, 2> denied{};

  const PlayState& state() const { return view.state(); }
  Course after(u32 bit) const;

  // The state's, less the low ones that would seldom win. The rest are spot cards.
  Cards working_cards() const;
  // The defenders' cards that no working card separates from this one of theirs.
  Cards equals_of(Card card) const;

  // At declarer's or dummy's turn: the same for courses that leave him the same problem.
  u64 key() const;
  // It also tells apart who has played the honours, and how many cards of each suit.
  u64 counting_key() const;
};

}  // namespace redouble::single_dummy

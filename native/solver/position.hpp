// A position as callers give it, and its translation to and from the search's view.
#pragma once

#include <vector>

#include "solver/ending.hpp"

namespace redouble::solver {

// A checked position in real cards, perhaps in the middle of a trick.
class Position {
 public:
  // `hands` are without the cards of `trick`, which are bit numbers. Throws if it is impossible.
  Position(const Deal& hands, u32 trump, u32 leading_seat, const std::vector<u32>& trick);

  // As they were before the current trick.
  const Deal& hands() const { return hands_; }
  Hand in_play() const { return in_play_; }
  u32 trump() const { return trump_; }
  // Without a target.
  const Ending& ending() const { return ending_; }
  const std::vector<Card>& played() const { return played_; }
  Cards legal_cards() const;
  Card card(u32 bit_number) const;

 private:
  Deal hands_;
  u32 trump_;
  Hand in_play_ = 0;
  Ending ending_{};
  std::vector<Card> played_;
};

}  // namespace redouble::solver

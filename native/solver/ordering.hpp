// Which card to try first.
#pragma once

#include "ending.hpp"

namespace redouble::solver {

template <u32 seat>
static Card pick(const Ending& e, const Trick& t, Cards moves) {
  if (!(moves & (moves - 1))) return moves;
  auto len = [&](u32 s, u32 shift) {
    return static_cast<int>((e.lengths >> (shift + 4 * s)) & 15);
  };
  Card best = 0;
  int best_score = -1000;
  for (Cards rest = moves; rest; rest &= rest - 1) {
    const Card card = first_of(rest);
    const u32 shift = suit_shift(card);
    const int rank = static_cast<int>(place_of(card) & 15);
    const Cards suit = suit_of(card), top = Card{1} << shift;
    int score = rank;
    if constexpr (seat == 0) {
      auto ruffs = [&](u32 s) { return shift && !len(s, shift) && (e.hands[s] & e.trumps); };
      score -= 2 * (len(1, shift) + len(3, shift));
      if (ruffs(1) || ruffs(3))
        score -= 30;
      else if (ruffs(2))
        score += 40;
      else if (rank == 0)
        score += 35;
      else if (e.hands[2] & top)
        score += 28;
      else if (e.hands[3] & top)
        score -= 10;
    } else {
      const Trick n = t.with(card, seat, e.trumps);
      const bool ours = (n.winner & 1) == (seat & 1);
      const bool beaten =
          seat < 3 && (n.legal_cards(e.hands[(seat + 1) & 3]) & n.cards_that_beat_it(e.trumps));
      if (!(suit & t.led_suit)) score += suit & e.trumps ? -20 : 2 * len(seat, shift);
      if (ours && !beaten) score += 60;
    }
    if (score > best_score) best_score = score, best = card;
  }
  return best;
}

}  // namespace redouble::solver

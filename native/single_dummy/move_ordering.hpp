// The order in which a player thinks of his cards. Of those that double dummy cannot separate, a
// line takes the first unless a search finds a better one, so this order also shapes the play.
#pragma once

#include "single_dummy/course.hpp"

namespace redouble::single_dummy {

struct ScoredMove {
  Card card;
  int score;
};

// The cards to try at one turn.
struct OrderedMoves {
  std::array<ScoredMove, 2 * ranks> all;
  u32 count = 0;

  // Keeps the highest score first, and equals in the order given.
  void add(Card card, int score) {
    u32 place = count++;
    for (; place && all[place - 1].score < score; --place) all[place] = all[place - 1];
    all[place] = {card, score};
  }
  const ScoredMove* begin() const { return all.data(); }
  const ScoredMove* end() const { return all.data() + count; }
};

// The lowest of each run of declarer's or dummy's cards, with any `guide_card` first. He draws
// trumps and sets up his suits before he cashes winners, as double dummy cannot see what delay
// costs.
OrderedMoves declarer_moves(const PlayState& state, Cards working, Card guide_card = 0);

// The tops of the defenders' groups: low cards of the suit led first, since these tell declarer
// least and so settle which layouts the line gives up.
OrderedMoves defender_groups(const PlayState& state);

// On one layout. A plain defender wins when he can, plays high in third seat and leads passively.
// With a seed for his `deception`, he plays low instead and leads a suit at random.
OrderedMoves defender_moves(const Course& course, Cards layout, u64 deception);

// Whether declarer might choose the card for a reason that double dummy does not show.
bool is_plausible(const Course& course, Card card);

}  // namespace redouble::single_dummy

// Move ordering for the single-dummy search. Of cards that double dummy cannot separate, a line
// takes the first unless the search finds a better one, so this order also shapes the play.
#pragma once

#include "single_dummy/play_state.hpp"

namespace redouble::single_dummy {

// The highest score goes first. Small terms for suit length and rank are added to these.
namespace scores {
constexpr int guide_card = 1000;
// On lead.
constexpr int winning_trump = 90, solid_suit = 70, for_ruff = 60, losing_trump = 55;
constexpr int other_winner = 40, other_loser = 30, idle_trump = 10;
// Later in the trick.
constexpr int sure_win = 60, follow_low = 50, possible_win = 40, discard_low = 30, follow_high = 20;
constexpr int discard_high = 10, needless_ruff = 5, discarding_winner = -8;
// For a defender.
constexpr int follow_suit = 20;
}  // namespace scores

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

inline int score_of_lead(const PlayState& state, Card card) {
  using namespace scores;
  const Cards suit = suit_of(card), theirs = state.theirs & suit;
  const Cards hand = state.own[state.turn() / 2] & suit;
  const Cards partner = state.own[1 - state.turn() / 2] & suit;
  const auto count = [&](Cards cards) { return static_cast<int>(count_in_suit(cards, card)); };
  const Cards winners = solver::above(first_of(theirs), hand | partner);
  const int rounds = std::max(count(hand), count(partner));
  const bool is_lowest = card == last_of(hand), is_short = count(hand) <= count(partner);
  const bool wins = (card & winners) || (is_lowest && (partner & winners));
  // Winners from the short hand first, then low cards, then winners from the long hand.
  const int tie_break = card & winners ? 1 + 2 * is_short : 2 * is_lowest;
  if (suit == state.trumps)
    return (!theirs ? idle_trump : wins ? winning_trump : losing_trump) + tie_break;
  const bool is_solid = count(winners) >= std::min(rounds, count(theirs));
  if (wins && is_solid) return solid_suit + tie_break - rounds;
  if (!partner && (state.own[1 - state.turn() / 2] & state.trumps)) return for_ruff + tie_break;
  return (wins ? other_winner : other_loser) + count(hand | partner) + tie_break;
}

inline int score_of_reply(const PlayState& state, Card card) {
  using namespace scores;
  const Cards hand = state.own[state.turn() / 2], suit = suit_of(card);
  const Cards later = state.played < 3 ? state.theirs & ~state.table() & state.led_suit() : 0;
  const Card best = state.best();
  const bool is_ours = !(best & state.theirs) && !solver::above(best, later);
  const bool beats = state.with(card).best() == card;
  const bool is_lowest = card == last_of(hand & suit);
  if (beats && !is_ours) return solver::above(card, later) ? possible_win : sure_win;
  if (suit == state.led_suit()) return is_lowest ? follow_low : follow_high;
  if (suit == state.trumps) return needless_ruff;
  const bool is_winner = !solver::above(card, state.theirs & suit);
  return (is_lowest ? discard_low : discard_high) + discarding_winner * is_winner +
         static_cast<int>(count_in_suit(hand & suit, card));
}

// The lowest of each run of declarer's or dummy's cards, with `guide_card` first.
inline OrderedMoves declarer_moves(const PlayState& state, Card guide_card) {
  const Cards legal = state.legal(state.own[state.turn() / 2]);
  OrderedMoves moves;
  Cards rest = legal & ~(legal >> 1);
  for (Card card; (card = last_of(rest)); rest ^= card) {
    moves.add(card, card == guide_card ? scores::guide_card
                    : state.played     ? score_of_reply(state, card)
                                       : score_of_lead(state, card));
  }
  return moves;
}

// The tops of the defenders' groups: low cards of the suit led first, since these tell declarer
// least and so settle which layouts the line gives up.
inline OrderedMoves defender_moves(const PlayState& state) {
  OrderedMoves moves;
  for (Cards tops = state.group_tops(); tops; tops &= tops - 1) {
    const Card top = first_of(tops);
    const int lower = static_cast<int>(count_in_suit(tops & suit_of(top), top));
    moves.add(top, (top & state.led_suit() ? scores::follow_suit : 0) - lower);
  }
  return moves;
}

}  // namespace redouble::single_dummy

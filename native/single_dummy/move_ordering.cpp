// Scores each card by rules of thumb. The highest goes first.
#include "single_dummy/move_ordering.hpp"

#include "common/random.hpp"

namespace redouble::single_dummy {
namespace {

namespace lead_scores {
constexpr int winning_trump = 90, losing_trump = 75, gaining_ruff = 70, promising_suit = 40;
constexpr int solid_suit = 40, other_ruff = 35, idle_trump = 25, barren_suit = 15;
// For each quarter of a trick that a suit should gain, up to a limit.
constexpr int quarter_trick = 5, most_quarters = 12, quarters_for_a_ruff = 3;
constexpr int away_from_honours = -12;
}  // namespace lead_scores

namespace reply_scores {
constexpr int sure_win = 60, follow_low = 50, possible_win = 40, discard_low = 30, follow_high = 20;
constexpr int discard_high = 10, needless_ruff = 5, discarding_winner = -8;
}  // namespace reply_scores

constexpr int guide_score = 1000;

namespace defence_scores {
constexpr int taking_the_trick = 40, third_hand_high = 30, lowest_card = 20, cashing = 30,
              needless_ruff = -40;
constexpr int ruff_and_discard = -30;
// For each of declarer's working cards in the suit that is not yet a winner.
constexpr int opening_a_suit = -8;
constexpr int unguarding = -4;
}  // namespace defence_scores

int count(Cards cards) { return std::popcount(cards); }

// What a suit offers declarer, if it breaks normally.
struct SuitOutlook {
  int rounds, top_tricks;
  // In quarters: the further tricks that playing on it should bring.
  int gain;
};

SuitOutlook outlook_of(Cards hand, Cards partner, Cards theirs) {
  const Cards ours = hand | partner;
  const int rounds = std::max(count(hand), count(partner)), out = count(theirs);
  const int winners = count(solver::above(first_of(theirs), ours));
  const int top_tricks = winners >= out ? rounds : std::min(winners, rounds);
  int quarters = 0, driven_out = 0;
  Cards rest = ours;
  for (int round = 0; round < rounds; ++round, rest &= rest - 1) {
    const int higher = count(solver::above(first_of(rest), theirs)) - driven_out;
    const int spare = 2 * round - out;
    const int by_length = spare < 0 ? 0 : std::min(spare + 2, 4);
    const int by_rank = higher <= 0 ? 4 : higher == 1 && count(ours) > round + 1;
    driven_out += higher > 0 && by_length < 3;
    quarters += std::max(by_length, by_rank);
  }
  return {rounds, top_tricks, std::max(quarters - 4 * top_tricks, 0)};
}

int lead_score(const PlayState& state, Cards working, Card card) {
  using namespace lead_scores;
  const Cards suit = suit_of(card), theirs = state.theirs & suit;
  const Cards leader = state.own[state.turn() / 2], other = state.own[1 - state.turn() / 2];
  const Cards hand = leader & suit, partner = other & suit, ours = hand | partner;
  const Cards winners = solver::above(first_of(theirs), ours);
  const Cards sequence = solver::run_from(first_of(ours ^ winners), ours);
  const bool is_lowest = card == last_of(hand), is_short = count(hand) <= count(partner);
  const bool is_winner = card & winners, wins = is_winner || (is_lowest && (partner & winners));
  const bool is_from_sequence = (card & sequence & working) && count(sequence) > 1;

  // Within a suit: high cards from the short hand, a low card, high cards from the long hand.
  int score = is_winner ? 3 + 3 * is_short : is_from_sequence ? 2 + 3 * is_short : 4 * is_lowest;
  if (!is_winner && !is_from_sequence && !(partner & working) && (hand & working & ~winners))
    score += away_from_honours;
  if (suit == state.trumps)
    return score + (!theirs ? idle_trump : wins ? winning_trump : losing_trump);

  const SuitOutlook outlook = outlook_of(hand, partner, theirs);
  const bool has_losers = outlook.top_tricks < outlook.rounds;
  const int ruffers = count((is_short ? leader : other) & state.trumps);
  const bool ruff_gains = has_losers && count(hand) != count(partner) && ruffers &&
                          ruffers <= count((is_short ? other : leader) & state.trumps);
  if (has_losers && !partner && ruffers) return score + (ruff_gains ? gaining_ruff : other_ruff);
  if (!has_losers && wins) return score + solid_suit - outlook.rounds;
  const int gain = std::min(outlook.gain + quarters_for_a_ruff * ruff_gains, most_quarters);
  return score + (gain ? promising_suit : barren_suit) + quarter_trick * gain + count(ours);
}

int reply_score(const PlayState& state, Card card) {
  using namespace reply_scores;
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

int defenders_score(const PlayState& state, Cards working, Cards hand, Card card, u64 deception) {
  using namespace defence_scores;
  const Cards suit = suit_of(card), ours = (state.own[0] | state.own[1]) & suit;
  const int lowness = lowest_card * (card == last_of(hand & suit));
  const int length = count(hand & suit), threats = count(working & suit);
  if (!state.played) {
    if (state.trumps && suit != state.trumps && !ours) return ruff_and_discard + lowness;
    if (deception) return lowness + static_cast<int>(scramble(deception, suit) % lowest_card);
    const int unsettled = count(working & suit & (0 - first_of(state.theirs & suit)));
    const bool cashes = !solver::above(card, ours) && !unsettled;
    return (cashes ? cashing : lowness / 2) + length + opening_a_suit * unsettled - threats;
  }
  const bool follows = suit == state.led_suit();
  if (state.with(card).best() == card && !(state.best() & state.theirs) && !deception) {
    const Cards next = state.played == 3 ? 0 : state.own[(state.turn() + 1) % 4 / 2] & suit;
    const bool is_second_hand_low = follows && state.played == 1 && !(state.trick[0] & working);
    if (!solver::above(card, next) && !is_second_hand_low) return taking_the_trick;
    const bool is_highest = card & solver::run_from(first_of(hand & suit), hand);
    if (follows && state.played == 2 && is_highest) return third_hand_high;
  }
  if (follows) return lowness;
  return lowness + length + unguarding * threats + needless_ruff * (suit == state.trumps);
}

template <class Score>
OrderedMoves lowest_of_runs(Cards legal, Score score) {
  OrderedMoves moves;
  Cards rest = legal & ~(legal >> 1);
  for (Card card; (card = last_of(rest)); rest ^= card) moves.add(card, score(card));
  return moves;
}

}  // namespace

OrderedMoves declarer_moves(const PlayState& state, Cards working, Card guide_card) {
  return lowest_of_runs(state.legal(state.own[state.turn() / 2]), [&](Card card) {
    return card == guide_card ? guide_score
           : state.played     ? reply_score(state, card)
                              : lead_score(state, working, card);
  });
}

OrderedMoves defender_groups(const PlayState& state) {
  OrderedMoves moves;
  for (Cards tops = state.group_tops(); tops; tops &= tops - 1) {
    const Card top = first_of(tops);
    const int lower = count(tops & suit_of(top));
    moves.add(top, (top & state.led_suit() ? int{ranks} + 1 : 0) - lower);
  }
  return moves;
}

bool is_plausible(const Course& course, Card card) {
  const PlayState& state = course.state();
  const Cards hand = state.own[state.turn() / 2] & suit_of(card);
  if (card == last_of(hand)) return true;
  const bool beats = !state.played || state.with(card).best() == card;
  const Cards run = solver::run_from(last_of(solver::run_tops(hand) & (2 * card - 1)), hand);
  // Last hand wins as cheaply as it can.
  if (state.played == 3)
    return beats && state.with(first_of(hand & (0 - 2 * card))).best() == state.best();
  return beats && (run & course.working_cards());
}

OrderedMoves defender_moves(const Course& course, Cards layout, u64 deception) {
  const PlayState& state = course.state();
  const Cards hand = state.hand(state.turn(), layout), working = course.working_cards();
  return lowest_of_runs(state.legal(hand), [&](Card card) {
    return defenders_score(state, working, hand, card, deception);
  });
}

}  // namespace redouble::single_dummy

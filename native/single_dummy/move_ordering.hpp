// The order in which cards are tried. Of cards that double dummy cannot separate, a line takes the
// first unless the search finds a better one, so this order is also the planner's habit of play.
#pragma once

#include "single_dummy/play_state.hpp"

namespace redouble::single_dummy {

struct Option {
  Card card;
  int appeal;
};

struct Options {
  std::array<Option, 2 * ranks> all;
  u32 count = 0;

  // Keeps the most appealing first, and equals in the order given.
  void add(Card card, int appeal) {
    u32 place = count++;
    for (; place && all[place - 1].appeal < appeal; --place) all[place] = all[place - 1];
    all[place] = {card, appeal};
  }
  const Option* begin() const { return all.data(); }
  const Option* end() const { return all.data() + count; }
};

inline int appeal_of_lead(const Scene& scene, Card card) {
  const Cards suit = suit_of(card), theirs = scene.theirs & suit;
  const Cards hand = scene.own[scene.turn() / 2] & suit;
  const Cards partner = scene.own[1 - scene.turn() / 2] & suit;
  const auto count = [&](Cards cards) { return static_cast<int>(count_in_suit(cards, card)); };
  const Cards winners = solver::above(first_of(theirs), hand | partner);
  const int rounds = std::max(count(hand), count(partner));
  const bool is_lowest = card == last_of(hand), is_short = count(hand) <= count(partner);
  const bool wins = (card & winners) || (is_lowest && (partner & winners));
  const int manner = card & winners ? 1 + 2 * is_short : 2 * is_lowest;
  if (suit == scene.trumps) return (!theirs ? 10 : wins ? 90 : 55) + manner;
  const bool is_solid = count(winners) >= std::min(rounds, count(theirs));
  if (wins && is_solid) return 70 + manner - rounds;
  if (!partner && (scene.own[1 - scene.turn() / 2] & scene.trumps)) return 60 + manner;
  return (wins ? 40 : 30) + count(hand | partner) + manner;
}

inline int appeal_of_reply(const Scene& scene, Card card) {
  const Cards hand = scene.own[scene.turn() / 2], suit = suit_of(card);
  const Cards later = scene.played < 3 ? scene.theirs & ~scene.table() & scene.led_suit() : 0;
  const Card best = scene.best();
  const bool is_ours = !(best & scene.theirs) && !solver::above(best, later);
  const bool beats = scene.with(card).best() == card;
  const bool is_lowest = card == last_of(hand & suit);
  if (beats && !is_ours) return solver::above(card, later) ? 40 : 60;
  if (suit == scene.led_suit()) return is_lowest ? 50 : 20;
  if (suit == scene.trumps) return 5;
  const bool is_winner = !solver::above(card, scene.theirs & suit);
  return (is_lowest ? 30 : 10) - 8 * is_winner + static_cast<int>(count_in_suit(hand & suit, card));
}

// The lowest of each run of declarer's or dummy's cards, with `favourite` first.
inline Options own_options(const Scene& scene, Card favourite) {
  const Cards legal = scene.legal(scene.own[scene.turn() / 2]);
  Options options;
  Cards rest = legal & ~(legal >> 1);
  for (Card card; (card = last_of(rest)); rest ^= card) {
    options.add(card, card == favourite ? 1000
                      : scene.played    ? appeal_of_reply(scene, card)
                                        : appeal_of_lead(scene, card));
  }
  return options;
}

// The tops of the defenders' groups: low cards of the suit led first, since these tell declarer
// least and so settle which layouts the line gives up.
inline Options their_options(const Scene& scene) {
  Options options;
  for (Cards tops = scene.group_tops(); tops; tops &= tops - 1) {
    const Card top = first_of(tops);
    const int lower = static_cast<int>(count_in_suit(tops & suit_of(top), top));
    options.add(top, (top & scene.led_suit() ? 20 : 0) - lower);
  }
  return options;
}

}  // namespace redouble::single_dummy

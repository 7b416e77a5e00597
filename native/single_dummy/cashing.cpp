// A small search of declarer's and dummy's winners alone.
#include "single_dummy/cashing.hpp"

namespace redouble::single_dummy {
namespace {

constexpr u64 quick_tries = 200, tries_per_work = 4;
constexpr u32 failure_key_bits = 6;

// Looks for an order in which to cash. The defenders are taken to keep all they can: a suit loses
// its lowest card when it is led, and whoever could ruff does.
class CashingSearch {
 public:
  CashingSearch(Cards trumps, u64 most_tries) : trumps_(trumps), most_tries_(most_tries) {}

  u64 tries() const { return tries_; }

  Card lead(Cards hand, Cards partner, Cards theirs, int needed) {
    if (++tries_ > most_tries_ || most_tricks(hand, partner, theirs) < needed) return 0;
    auto& failure = failures_[hashed(hand + 3 * partner) >> (64 - failure_key_bits)];
    if (failure == std::array{hand, partner, theirs}) return 0;
    for (Cards rest = hand & ~(hand >> 1); rest; rest &= rest - 1)
      if (reply(hand, partner, theirs, needed, first_of(rest))) return first_of(rest);
    failure = {hand, partner, theirs};
    return 0;
  }

  Card reply(Cards hand, Cards partner, Cards theirs, int needed, Card led) {
    const Cards suit = suit_of(led), threats = theirs & (suit | trumps_);
    Cards cards = partner & suit;
    if (!cards) cards = solver::lowest_of_each_suit(partner) | (partner & trumps_);
    cards &= ~(partner >> 1);
    for (Card card; (card = last_of(cards)); cards ^= card) {
      const Card best = first_of(led | (card & (suit | trumps_)));
      if (solver::above(best, threats)) continue;
      const Cards left = theirs ^ last_of(theirs & suit);
      if (needed == 1 || (best == led ? lead(hand ^ led, partner ^ card, left, needed - 1)
                                      : lead(partner ^ card, hand ^ led, left, needed - 1)))
        return card;
    }
    return 0;
  }

 private:
  int most_tricks(Cards hand, Cards partner, Cards theirs) const {
    u32 tricks = 0;
    for (u32 shift = 0; shift < hand_bits; shift += suit_bits) {
      const Cards suit = solver::first_suit << shift;
      const auto count = [&](Cards cards) {
        return u32{bit_tables.length[(cards & suit) >> shift]};
      };
      const u32 tops = count(solver::above(first_of(theirs & suit), hand | partner));
      const u32 rounds =
          suit == trumps_ ? count(hand | partner) : std::max(count(hand), count(partner));
      const bool is_stopped = tops < count(theirs);
      // This leaves out suits that ruffs would set up, which seldom repay the search.
      tricks += is_stopped ? std::min(tops, rounds) : rounds;
      if (suit == trumps_ && is_stopped) return static_cast<int>(tricks);
    }
    return static_cast<int>(tricks);
  }

  Cards trumps_;
  u64 most_tries_, tries_ = 0;
  std::array<std::array<Cards, 3>, 1 << failure_key_bits> failures_{};
};

}  // namespace

Card card_to_cash(const PlayState& state) {
  const Cards hand = state.own[state.leader / 2], partner = state.own[1 - state.leader / 2];
  CashingSearch cashing(state.trumps, ~u64{0});
  return state.played ? cashing.reply(hand, partner, state.theirs, state.needed, state.trick[0])
                      : cashing.lead(hand, partner, state.theirs, state.needed);
}

bool can_cash_quickly(const PlayState& state, u64& work) {
  const Cards hand = state.own[state.leader / 2], partner = state.own[1 - state.leader / 2];
  CashingSearch cashing(state.trumps, quick_tries);
  const Card card = cashing.lead(hand, partner, state.theirs, state.needed);
  work += cashing.tries() / tries_per_work;
  return card != 0;
}

}  // namespace redouble::single_dummy

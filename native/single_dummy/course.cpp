// Draws the usual inferences from a defender's card, and says which courses are alike.
#include "single_dummy/course.hpp"

namespace redouble::single_dummy {
namespace {

constexpr Hand honours = 0x1e00 * solver::each_suit;

// By rank: how many of the defenders' cards a working card may have above it.
constexpr std::array<u32, ranks> most_above = {1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 3};

// What a defender who plays this card does not usually hold.
Cards denied_by(const Course& course, Card card) {
  const PlayState& state = course.state();
  if (!state.played) return 0;
  const Cards unseen = state.theirs & ~state.table() & ~card;
  const Card best = state.best();
  const bool follows = card & state.led_suit(), wins = state.with(card).best() == card;
  const Cards winners = solver::above(best, unseen & (follows ? state.led_suit() : state.trumps));
  const Cards lower =
      follows ? unseen & state.led_suit() & (0 - card) & ~course.equals_of(card) : 0;
  const bool must_win = state.played == 3 && !(best & state.theirs);
  // He wins if he is last and can, and as cheaply as he can. Otherwise he plays low.
  if (wins) return must_win ? winners & lower : 0;
  return lower | (must_win ? winners : 0);
}

u64 suit_lengths(Hand cards) {
  u64 lengths = 0;
  for (u32 suit = 0; suit < 4; ++suit)
    lengths = lengths << solver::length_bits | bit_tables.length[holding(cards, suit)];
  return lengths;
}

}  // namespace

Course Course::after(u32 bit) const {
  Course next{view.after(bit), spent, voids, denied};
  const PlayState& now = state();
  if (now.turn() % 2 == 0) return next;
  const u32 defender = now.turn() / 2;
  const Card card = view.card_at(bit);
  next.spent[defender] |= Hand{1} << bit;
  if (now.played && !(card & now.led_suit()))
    next.voids[defender] |= suit_of(Hand{1} << view.bit_of(now.trick[0]));
  next.denied[defender] |= view.real(denied_by(*this, card));
  return next;
}

Cards Course::working_cards() const {
  const PlayState& now = state();
  Cards working = now.working_cards();
  for (Cards rest = working; rest; rest &= rest - 1) {
    const Card card = first_of(rest);
    const Cards higher = solver::above(card, now.theirs & suit_of(card) & ~now.table());
    if (count_in_suit(higher, card) > most_above[view.bit_of(card) % suit_bits]) working ^= card;
  }
  return working;
}

Cards Course::equals_of(Card card) const {
  const Cards suit = suit_of(card), working = working_cards() & suit;
  const Card higher = last_of(solver::above(card, working)), lower = first_of(working & (0 - card));
  return state().theirs & suit & (lower - 1) & (higher ? 0 - higher : ~Cards{0});
}

u64 Course::key() const {
  const PlayState& now = state();
  const Cards working = working_cards(), unseen = now.theirs & ~now.table();
  const Hand real_unseen = view.real(unseen);
  u64 sum = now.leader + 4 * static_cast<u64>(now.needed);
  const auto add = [&](u64 bits) { sum = hash_combine(sum, bits); };
  add(view.real(now.own[0] | now.own[1]));
  add(view.real(now.table() & ~now.theirs));
  add(suit_lengths(real_unseen));
  Cards high = 0;
  for (Cards rest = working; rest; rest &= rest - 1) {
    const Card card = first_of(rest);
    const Cards higher = solver::above(card, unseen & suit_of(card));
    add(u64{view.bit_of(card)} << solver::length_bits | count_in_suit(higher, card));
    high |= higher;
  }
  for (const u32 defender : {0u, 1u}) {
    add(voids[defender] & solver::suits_with(real_unseen));
    add(denied[defender] & view.real(high));
  }
  if (now.played) {
    // Last hand must know just which of its cards would win.
    const Card best = now.best();
    const Cards mine = now.played == 3 ? now.own[now.turn() / 2] : working;
    add(view.bit_of(now.trick[0]) / suit_bits + 4 * (view.bit_of(best) / suit_bits));
    add(best & now.theirs ? view.real(solver::above(best, mine & suit_of(best))) : ~u64{0});
  }
  return sum ^ sum >> 32;
}

u64 Course::counting_key() const {
  const u64 sum = hash_combine(key(), suit_lengths(spent[0]));
  return hash_combine(hash_combine(sum, spent[0] & honours), spent[1] & honours);
}

}  // namespace redouble::single_dummy

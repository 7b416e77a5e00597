// Seeds, shuffles and takes queued deals.
#include "tcl/deck.hpp"

#include <algorithm>
#include <bit>

namespace redouble::tcl {
namespace {

// Tcl rejects this many deals in about the time that lifting and planning take.
constexpr u64 first_patience = 100'000;

Random stream(std::string_view seed, u64 number) {
  Random::State state;
  for (u64 place = 0; place < state.size(); ++place) {
    state[place] = scramble(number * state.size() + place, 1);
    for (const char digit : seed) state[place] = scramble(state[place] ^ static_cast<u8>(digit), 1);
  }
  return Random(state);
}

}  // namespace

void Deck::seed(std::string_view number) {
  shuffles = stream(number, 0);
  numbers = stream(number, 1);
  new_seed = number;
  if (input == Input::sampler) given = {};
  drop_survivors();
}

void Deck::drop_survivors() {
  survivors = {};
  patience = first_patience;
}

void Deck::deal() {
  shuffle();
  has_dealt_ = true;
  ++tries;
}

bool Deck::take(DealQueue& queue) {
  if (input != Input::list && queue.stacked != stacked) queue = {};
  if (queue.is_empty()) return false;
  hands_ = queue.deals[queue.taken];
  tries += queue.tries.empty() ? 1 : queue.tries[queue.taken];
  ++queue.taken;
  if (input == Input::list) stacked = hands_;
  has_dealt_ = true;
  return true;
}

void Deck::rotate(u32 places) {
  hands();
  std::ranges::rotate(hands_, hands_.begin() + places % 4);
  has_dealt_ = true;
}

// Fisher and Yates' shuffle. A script may stack other cards for every deal, which no plan repays.
void Deck::shuffle() {
  std::array<u8, pack_size> pool;
  u64 left = 0;
  Hand undealt = whole_pack & ~(stacked[0] | stacked[1] | stacked[2] | stacked[3]);
  for (Hand rest = undealt; rest; rest &= rest - 1) {
    pool[left++] = static_cast<u8>(std::countr_zero(rest));
  }
  hands_ = stacked;
  for (u32 seat = 0; seat < 3; ++seat) {
    for (int size = std::popcount(stacked[seat]); size < static_cast<int>(ranks); ++size) {
      u8& card = pool[shuffles.below(left)];
      hands_[seat] |= Hand{1} << card;
      card = pool[--left];
    }
    undealt &= ~hands_[seat];
  }
  hands_[3] |= undealt;
}

bool Deck::is_shown_for(const Deal& cards) const {
  for (u32 seat = 0; seat < 4; ++seat) {
    if (!hands_[seat] || cards[seat] & ~hands_[seat]) return false;
  }
  return true;
}

}  // namespace redouble::tcl

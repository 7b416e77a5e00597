// Solves one layout of a state double dummy.
#pragma once

#include "single_dummy/play_view.hpp"
#include "solver/search.hpp"

namespace redouble::single_dummy {

// The solver's tables are never cleared: the layouts share two hands, and so most of their endings.
class DoubleDummy {
 public:
  DoubleDummy(std::size_t memory_bytes, CodePath path, std::function<void()> check)
      : solver_(memory_bytes, std::move(check), longest_chain), path_(path) {}

  u64 work() const { return solver_.nodes + calls_; }
  void check_if_due() { solver_.check_if_due(); }

  // Whether declarer takes so many of the tricks left, with the one on the table.
  bool makes(const PlayState& state, Cards wests, int needed) {
    if (needed <= 0 || needed > state.tricks_left) return needed <= 0;
    ++calls_;
    const bool do_we_lead = state.leader % 2 == 0;
    solver::Ending ending{};
    ending.tricks_left = state.tricks_left;
    ending.target = do_we_lead ? needed : state.tricks_left - needed + 1;
    std::array<Card, 4> trick = state.trick;
    for (u32 turn = 0; turn < 4; ++turn) {
      const Cards hand = state.hand((state.leader + turn) % 4, wests);
      ending.set_hand(turn, hand);
      if (trick[turn] & state.theirs) trick[turn] = last_of(hand & state.group_of(trick[turn]));
    }
    const solver::SearchRoot root{ending, state.trumps != 0, {trick.data(), state.played}};
    return search_on(path_, solver_, root).makes() == do_we_lead;
  }

  // For each of West's hands as dealt: whether declarer takes the tricks that he needs.
  void makes(const PlayView& view, std::span<const Hand> wests, bool* verdicts) {
    const PlayState& state = view.state();
    for (const Hand hand : wests) *verdicts++ = makes(state, view.layout(hand), state.needed);
  }

 private:
  // Longer ones save about as much time as they take to read, and `work` would not count that.
  static constexpr u32 longest_chain = 128;

  solver::SearchState solver_;
  CodePath path_;
  u64 calls_ = 0;
};

}  // namespace redouble::single_dummy

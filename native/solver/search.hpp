// The yes/no search, as the rest of the solver sees it.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <span>

#include "../bits.hpp"
#include "cache.hpp"

namespace redouble::solver {

// What lasts from one search to the next.
struct SearchState {
  Cache cache;
  // Called now and then. What it throws ends the search.
  std::function<void()> check;
  // Endings visited.
  u64 nodes = 0;
  u32 until_clock = 1;
  std::chrono::steady_clock::time_point last_check = std::chrono::steady_clock::now();

  void check_if_due();
};

// Does the leader's side reach the ending's target, once up to four `played` cards are on the
// table?
Proof search_portably(SearchState& state, const Ending& ending, std::span<const Card> played);
#if REDOUBLE_HAS_FAST_PATH
Proof search_with_avx2(SearchState& state, const Ending& ending, std::span<const Card> played);
#endif

}  // namespace redouble::solver

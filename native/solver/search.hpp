// The entry to the double-dummy search, and its lasting state. The search is in alpha_beta.hpp.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <span>

#include "solver/transposition_table.hpp"

namespace redouble::solver {

// What lasts from one search to the next.
struct SearchState {
  static constexpr u32 killer_key_bits = 14;
  // The cards of so many tricks fit in 32 bits.
  static constexpr int small_ending_tricks = 8;

  SearchState(std::size_t memory_bytes, std::function<void()> check_now,
              u32 longest_chain = any_chain);

  void clear();
  void check_if_due();

  TranspositionTable<u64> large_endings;
  TranspositionTable<u32> small_endings;
  // Killer moves by `killer_key`: the code of a card that did better there than the first one
  // tried.
  std::array<u8, 1 << killer_key_bits> killers{};
  // Endings visited.
  u64 nodes = 0;
  // Called every tenth of a second. What it throws ends the search.
  std::function<void()> check;
  u32 leads_until_clock = 1;
  std::chrono::steady_clock::time_point last_check = std::chrono::steady_clock::now();
};

// Does the leader's side reach the ending's target, with up to four `played` cards on the table?
struct SearchRoot {
  Ending ending;
  bool has_trumps;
  std::span<const Card> played;
};

Proof search_portably(SearchState& state, const SearchRoot& root);
#if REDOUBLE_HAS_FAST_PATH
Proof search_with_avx2(SearchState& state, const SearchRoot& root);
#endif

inline Proof search_on([[maybe_unused]] CodePath path, SearchState& state, const SearchRoot& root) {
#if REDOUBLE_HAS_FAST_PATH
  if (path == CodePath::bmi2) return search_with_avx2(state, root);
#endif
  return search_portably(state, root);
}

}  // namespace redouble::solver

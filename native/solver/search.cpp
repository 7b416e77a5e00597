// What both code paths share: the weights for leads, and the upkeep of the state.
#include "solver/search.hpp"

#include "solver/move_ordering.hpp"

namespace redouble::solver {

// The build writes the bytes of lead_weights.bin into this file.
const leads::Weights leads::weights = {{
#include "lead_weights.inc"
}};

// Large endings have a table of their own, so that the many small ones never push them out.
SearchState::SearchState(std::size_t memory_bytes, std::function<void()> check_now,
                         u32 longest_chain)
    : large_endings(memory_bytes / 4, longest_chain),
      small_endings(memory_bytes / 4 * 3, longest_chain),
      check(std::move(check_now)) {}

void SearchState::clear() {
  large_endings.clear();
  small_endings.clear();
  killers = {};
}

void SearchState::check_if_due() {
  constexpr u32 leads_per_clock_read = 1024;
  constexpr std::chrono::milliseconds check_interval{100};
  leads_until_clock = leads_per_clock_read;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_check < check_interval) return;
  last_check = now;
  check();
}

}  // namespace redouble::solver

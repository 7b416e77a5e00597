#include "solver/search.hpp"

#include "solver/move_ordering.hpp"

namespace redouble::solver {

// The build writes the bytes of lead_weights.bin into this file.
const leads::Weights leads::weights = {{
#include "lead_weights.inc"
}};

SearchState::SearchState(std::size_t memory_bytes, std::function<void()> check_now)
    : large_endings(memory_bytes / 4),
      small_endings(memory_bytes / 4 * 3),
      check(std::move(check_now)) {}

void SearchState::clear() {
  large_endings.clear();
  small_endings.clear();
  killers = {};
}

void SearchState::check_if_due() {
  leads_until_clock = 1024;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_check < std::chrono::milliseconds(100)) return;
  last_check = now;
  check();
}

}  // namespace redouble::solver

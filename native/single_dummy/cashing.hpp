// Whether declarer can take the tricks needed straight off, however the cards lie.
#pragma once

#include "single_dummy/play_state.hpp"

namespace redouble::single_dummy {

// The card with which South or North, on lead or opposite it, goes on cashing. 0 if there is none.
Card card_to_cash(const PlayState& state);

// For a state with South or North on lead. It gives up early, and adds its tries to `work`.
bool can_cash_quickly(const PlayState& state, u64& work);

}  // namespace redouble::single_dummy

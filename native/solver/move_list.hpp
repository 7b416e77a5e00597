// One seat's choice of card: which cards need trying, and what their proofs add up to.
#pragma once

#include "solver/ending.hpp"

namespace redouble::solver {

// The cards still to try. Touching cards are alike, so only the top of each run is tried.
template <u32 seat>
class MoveList {
 public:
  REDOUBLE_INLINE explicit MoveList(Cards legal) : legal_(legal), untried_(run_tops(legal)) {}

  REDOUBLE_INLINE Cards untried() const { return untried_; }
  static REDOUBLE_INLINE bool is_cutoff(Proof proof) { return proof.makes() == (seat % 2 == 0); }

  // If the card's own rank did not matter, the bottom of its run would have done with one relevant
  // card less.
  REDOUBLE_INLINE Proof succeeded(Card card, Proof proof) const {
    const Cards spare = run_from(card, legal_) & ~(proof.relevant_cards() >> 1);
    return {proof.bits & ~only_if(!(proof.bits & Proof::won_by_rank(seat)), spare)};
  }

  REDOUBLE_INLINE void refute(Card card, Proof proof) {
    const Cards run = run_from(card, legal_), suit = suit_of(card);
    // Where the rest of the run were small cards they would be new choices, which a lower card
    // stands for if there is one.
    const bool is_lowest_run = run == (legal_ & suit & (0 - card));
    const bool won_by_rank = proof.bits & Proof::won_by_rank(seat);
    refutations_ |= proof.bits | only_if(is_lowest_run & won_by_rank, run);
    // The proof against one card that is not relevant holds against all such cards of its suit.
    untried_ &= ~card & (proof.bits | ~only_if(!(proof.bits & card), suit));
  }

  REDOUBLE_INLINE Proof all_refuted() const { return {refutations_}; }

 private:
  Cards legal_;
  Cards untried_;
  u64 refutations_ = 0;
};

}  // namespace redouble::solver

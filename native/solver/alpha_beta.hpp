// The double-dummy search: can the leader's side take so many tricks?
//
// It is null-window alpha-beta, compiled once for each code path. Each answer names the cards whose
// rank it rests on, so that it serves many endings: Ginsberg's partition search.
#pragma once

#include "solver/move_list.hpp"
#include "solver/move_ordering.hpp"
#include "solver/quick_tricks.hpp"
#include "solver/search.hpp"

namespace redouble::solver {

// What the transposition table knows of an ending.
struct ProbeResult {
  Proof proof;
  // Without a proof: the lead that last made its target at these suit lengths, if any.
  Card hash_move;
};

// Probes and stores endings, in the table for their size.
template <class Path>
class TableAccess {
 public:
  explicit TableAccess(SearchState& state) : state_(state) {}

  REDOUBLE_INLINE ProbeResult probe(const Ending& ending) const {
    return is_small(ending) ? probe(state_.small_endings, ending)
                            : probe(state_.large_endings, ending);
  }

  REDOUBLE_INLINE void store(const Ending& ending, Proof proof, Card lead) const {
    if (is_small(ending))
      store(state_.small_endings, ending, proof, lead);
    else
      store(state_.large_endings, ending, proof, lead);
  }

 private:
  static REDOUBLE_INLINE bool is_small(const Ending& ending) {
    return ending.tricks_left <= SearchState::small_ending_tricks;
  }

  template <class Word>
  static REDOUBLE_INLINE Word packed(Cards cards, const Ending& ending) {
    return static_cast<Word>(sizeof(Word) < sizeof(Cards) ? Path::pack(cards, ending.all) : cards);
  }

  template <class Word>
  static REDOUBLE_INLINE Cards unpacked(Word bits, const Ending& ending) {
    return sizeof(Word) < sizeof(Cards) ? Path::unpack(bits, ending.all) : bits;
  }

  template <class Word>
  static REDOUBLE_INLINE Holders<Word> holders_in(const Ending& ending) {
    return {packed<Word>(ending.opponents(), ending), packed<Word>(ending.late_seats(), ending)};
  }

  template <class Word>
  static REDOUBLE_INLINE ProbeResult probe(const TranspositionTable<Word>& table,
                                           const Ending& ending) {
    const Holders<Word> holders = holders_in<Word>(ending);
    const Bucket<Word>& home = table.bucket(ending.lengths);
    const Bucket<Word>* bucket = &home;
    u32 matches = Path::matches(home, holders, ending.target);
    if (!matches && home.overflow) {  // Older proofs, newest first.
      bucket = &table.overflow(home);
      const Bucket<Word>* oldest = bucket - bucket->lengths;
      while (!(matches = Path::matches(*bucket, holders, ending.target)) && bucket != oldest)
        --bucket;
    }
    if (!matches) return {Proof::none(), coded_card(home.hash_move)};
    const u32 place = place_of(matches);
    const u64 outcome = only_if(bucket->bounds[place] > 0, Proof::success);
    return {{unpacked(bucket->relevant_cards[place], ending) | outcome}, 0};
  }

  template <class Word>
  static REDOUBLE_INLINE void store(TranspositionTable<Word>& table, const Ending& ending,
                                    Proof proof, Card lead) {
    const int bound = 1 + (proof.makes() ? 2 : -2) * ending.target;
    table.store(ending.lengths, holders_in<Word>(ending),
                packed<Word>(proof.relevant_cards(), ending), bound, lead);
  }

  SearchState& state_;
};

// The recursion. `Table` is a `TableAccess`, or the training tool's stand-in for one.
template <class Path, bool has_trumps, class Table>
class AlphaBeta {
 public:
  AlphaBeta(SearchState& state, Table table) : state_(state), table_(table) {}

  // Enters the search after the cards that are already on the table.
  Proof resume(const Ending& ending, std::span<const Card> played) {
    Trick trick{trumps};
    for (u32 seat = 0; seat < played.size(); ++seat) trick = trick.with(played[seat], seat);
    switch (played.size()) {
      case leader:
        return solve(ending);
      case second_hand:
        return reply<second_hand>(ending, trick);
      case third_hand:
        return reply<third_hand>(ending, trick);
      case fourth_hand:
        return reply<fourth_hand>(ending, trick);
      default:
        return finish_trick(ending, trick);
    }
  }

 private:
  static constexpr Cards trumps = has_trumps ? first_suit : 0;

  REDOUBLE_INLINE Proof solve(const Ending& ending) {
    ++state_.nodes;
    // Step 1. Quick tricks. Counting them is cheap, and settles many endings.
    if (const Proof proof = QuickTricks<Path, has_trumps>::prove(ending); proof.found())
      return proof;
    // Step 2. Probe the transposition table. Even a miss may name a good lead.
    const ProbeResult known = table_.probe(ending);
    return known.proof.found() ? known.proof : lead(ending, known.hash_move);
  }

  // The one call in the recursion: a whole trick is inlined into it.
  Proof lead(const Ending& ending, Card hash_move) {
    if (--state_.leads_until_clock == 0) state_.check_if_due();
    // Step 3. Order the leads: the hash move, then whichever promises the cheapest proof.
    MoveList<leader> moves(ending.hands[leader]);
    const typename Path::LeadOrder order(ending, trumps, moves.untried(), hash_move);
    // Step 4. Try them until one makes the target. A refutation may dispose of several.
    do {
      const Card card = either(order.best_of(moves.untried()), last_of(moves.untried()));
      const Proof proof = play<leader>(ending, Trick{trumps}, card);
      if (moves.is_cutoff(proof)) return stored(ending, moves.succeeded(card, proof), card);
      moves.refute(card, proof);
    } while (moves.untried());
    return stored(ending, moves.all_refuted(), 0);
  }

  template <u32 seat>
  REDOUBLE_INLINE Proof reply(const Ending& ending, const Trick& trick) {
    // Step 5. Pick a later seat's first card by rule, helped by the killer move of like positions.
    MoveList<seat> moves(trick.legal_cards(ending.hands[seat]));
    const Cards choices = moves.untried();
    const bool follows = choices & trick.led_suit;
    u8& killer = state_.killers[killer_key<seat>(ending, trick, follows) >>
                                (64 - SearchState::killer_key_bits)];
    const Card first = follows ? following<seat>(ending, trick, choices, coded_card(killer))
                               : when_void<seat>(ending, trick, choices, coded_card(killer));
    // Step 6. Try cards until a cutoff. One that does better than the first is the new killer.
    for (Card card = first;;) {
      const Proof proof = play<seat>(ending, trick, card);
      if (moves.is_cutoff(proof)) {
        if (card != first) killer = card_code(card);
        return moves.succeeded(card, proof);
      }
      moves.refute(card, proof);
      if (!moves.untried()) return moves.all_refuted();
      card =
          follows ? following<seat>(ending, trick, moves.untried(), 0) : last_of(moves.untried());
    }
  }

  template <u32 seat>
  REDOUBLE_INLINE Proof play(const Ending& ending, const Trick& trick, Card card) {
    if constexpr (seat == fourth_hand)
      return finish_trick(ending, trick.with(card, seat));
    else
      return reply<seat + 1>(ending, trick.with(card, seat));
  }

  REDOUBLE_INLINE Proof finish_trick(const Ending& ending, const Trick& trick) {
    // Step 7. Find the winner. Its rank is relevant only if it beat a card of its own suit.
    const bool lead_lost = trick.best & ending.opponents();
    const u32 winner = u32{lead_lost} + 2 * u32{(trick.best & ending.late_seats()) != 0};
    const Cards suit = suit_of(trick.best);
    const u64 by_rank = only_if((trick.played & suit) != trick.best,
                                trick.best | above(trick.best, suit) | Proof::won_by_rank(winner));
    const u64 other_side = only_if(lead_lost, Proof::success);

    // Step 8. Restate the target for the side that now leads. At 0, that side has succeeded.
    Ending next;
    next.tricks_left = ending.tricks_left - 1;
    const int targets[] = {ending.target - 1, ending.tricks_left - ending.target};
    next.target = targets[lead_lost];
    if (next.target == 0) return {by_rank | (Proof::success ^ other_side)};

    // Step 9. Close up the ranks, so that like endings are equal, and search on. The proof comes
    // back in the new ranks and for the new leader, so translate it.
    const typename Path::Gaps gaps = remove_trick(ending, trick.played, winner, next);
    const Proof proof = solve(next);
    return {by_rank | with_higher_cards(gaps.open(proof.relevant_cards())) |
            ((proof.bits & Proof::success) ^ other_side)};
  }

  // Step 10. Back in `lead`, store the proof for every ending that it fits.
  REDOUBLE_INLINE Proof stored(const Ending& ending, Proof proof, Card best_lead) {
    table_.store(ending, proof, best_lead);
    return proof;
  }

  static REDOUBLE_INLINE auto remove_trick(const Ending& ending, Cards played, u32 winner,
                                           Ending& next) {
    next.all = ending.all;
    for (const Cards hand : ending.hands) next.all = one_less(next.all, suit_of(hand & played));
    const Lengths taken = Path::shorten(ending, played, winner, next.shapes);
    next.lengths = counted_from(ending.lengths - taken, winner);
    const typename Path::Gaps gaps(played, ending.all, next.all);
    for (u32 seat = 0; seat < 4; ++seat)
      next.hands[seat] = gaps.close(ending.hands[(winner + seat) % 4]);
    return gaps;
  }

  SearchState& state_;
  Table table_;
};

template <class Path, class Table>
Proof search(SearchState& state, Table table, const SearchRoot& root) {
  const auto& [ending, has_trumps, played] = root;
  return has_trumps ? AlphaBeta<Path, true, Table>(state, table).resume(ending, played)
                    : AlphaBeta<Path, false, Table>(state, table).resume(ending, played);
}

}  // namespace redouble::solver

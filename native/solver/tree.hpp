// The yes/no search itself, compiled once for each code path.
#pragma once

#include "ordering.hpp"
#include "search.hpp"
#include "sure_tricks.hpp"

namespace redouble::solver {

template <class Path>
class Tree {
 public:
  explicit Tree(SearchState& state) : state_(state) {}

  Proof resume(const Ending& ending, std::span<const Card> played) {
    Trick trick;
    for (u32 seat = 0; seat < played.size(); ++seat)
      trick = trick.with(played[seat], seat, ending.trumps);
    Card best;
    switch (played.size()) {
      case 0:
        return solve(ending);
      case 1:
        return play<1>(ending, trick, best);
      case 2:
        return play<2>(ending, trick, best);
      case 3:
        return play<3>(ending, trick, best);
      default:
        return finish(ending, trick);
    }
  }

 private:
  Proof solve(const Ending& ending) {
    ++state_.nodes;
    STAT(visit[ending.tricks_left]);
    const Cache::Shelf& shelf = state_.cache.shelf(ending.lengths);
    Proof proof = state_.cache.template find<Path>(shelf, ending);
    if (proof.found()) return proof;
    STAT(miss[ending.tricks_left]);
    proof = SureTricks<Path>(ending).settle();
    if (proof.found()) return proof;
    STAT(expand[ending.tricks_left]);
    if (--state_.until_clock == 0) state_.check_if_due();
    Card lead = shelf.lead ? Card{1} << (shelf.lead - 1) : 0;
    proof = play<leader>(ending, Trick{}, lead);
    state_.cache.store(ending, proof, proof.makes() ? lead : 0);
    return proof;
  }

  template <u32 seat>
  REDOUBLE_INLINE Proof play(const Ending& ending, const Trick& trick, Card& card) {
    const Cards legal = trick.legal_cards(ending.hands[seat]);
    Cards untried = run_tops(legal);
    Cards deciders = 0;
    Card hint = seat == leader ? card & untried : 0;
    do {
      card = hint ? hint : pick<seat>(ending, trick, untried);
      hint = 0;
      const Trick next = trick.with(card, seat, ending.trumps);
      Proof proof;
      Card reply;
      if constexpr (seat == fourth_hand)
        proof = finish(ending, next);
      else
        proof = play<seat + 1>(ending, next, reply);
      if (proof.makes() == (seat % 2 == 0)) return proof;
      deciders |= proof.deciders();
      untried ^= card;
      if (proof.deciders() & card)
        deciders |= run_from(card, legal);
      else
        untried &= proof.deciders() | ~suit_of(card);
    } while (untried);
    return seat % 2 == 0 ? Proof::failed(deciders) : Proof::made(deciders);
  }

  REDOUBLE_INLINE Proof finish(const Ending& ending, const Trick& trick) {
    const bool won_by_rank = (trick.played & suit_of(trick.best)) != trick.best;
    const Cards winner = won_by_rank ? card_and_higher(trick.best) : 0;
    const bool lead_lost = trick.winner & 1;
    Ending next;
    next.tricks_left = ending.tricks_left - 1;
    next.target = lead_lost ? ending.tricks_left - ending.target : ending.target - 1;
    if (next.target <= 0) return lead_lost ? Proof::failed(winner) : Proof::made(winner);
    Cards ends = ending.all + top_cards;
    for (Cards rest = trick.played; rest; rest &= rest - 1)
      ends -= (ends & (Cards{0xffff} << suit_shift(rest))) >> 1;
    next.all = ends - top_cards;
    const typename Path::Gaps gaps(trick.played, ending.all, next.all);
    for (u32 seat = 0; seat < 4; ++seat)
      next.hands[seat] = gaps.close(ending.hands[(trick.winner + seat) & 3]);
    next.lengths = counted_from(ending.lengths - trick.taken, trick.winner);
    next.trumps = ending.trumps;
    const Proof proof = solve(next);
    const Cards deciders = with_higher_cards(gaps.open(proof.deciders())) | winner;
    return proof.makes() != lead_lost ? Proof::made(deciders) : Proof::failed(deciders);
  }

  SearchState& state_;
};

}  // namespace redouble::solver

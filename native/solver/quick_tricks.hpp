// Quick tricks: those that a side is sure of, which settle an ending without playing a card.
#pragma once

#include <algorithm>

#include "solver/ending.hpp"

namespace redouble::solver {

// Each of a hand's trumps wins a trick for its side or falls under a higher one of the other side.
// So among any number of top trumps, a hand's excess over the other side is sure tricks.
struct TopTrumps {
  static constexpr u32 counted = 5;
  static constexpr Cards cards = (1 << counted) - 1;

  u8 tricks;
  u8 relevant_cards;
};

// By which top trumps the side holds, and which of them the third and fourth hands hold.
inline constexpr auto top_trump_table = [] {
  std::array<TopTrumps, 1 << 2 * TopTrumps::counted> table{};
  for (u32 index = 0; index < table.size(); ++index) {
    std::array<int, 2> excess{};
    for (u32 rank = 0; rank < TopTrumps::counted; ++rank) {
      int& holder = excess[index >> (TopTrumps::counted + rank) & 1];
      if (!(index >> rank & 1))
        excess = {excess[0] - 1, excess[1] - 1};
      else if (++holder > table[index].tricks)
        table[index] = {static_cast<u8>(holder), static_cast<u8>((2 << rank) - 1)};
    }
  }
  return table;
}();

// Proves a result from either side's trumps, or from the winners that the leader's side can cash.
template <class Path, bool has_trumps>
class QuickTricks {
 public:
  static REDOUBLE_INLINE Proof prove(const Ending& ending) {
    Winners winners = top_winners(ending);
    if constexpr (has_trumps) {
      const int to_defeat = ending.tricks_left - ending.target + 1;
      if (const Proof proof = by_trumps(ending, second_hand, to_defeat); proof.found())
        return proof;
      if (const Proof proof = by_trumps(ending, leader, ending.target); proof.found()) return proof;
      allow_for_trumps(ending, winners);
    }
    return by_cashing(ending, winners);
  }

 private:
  // The leader cashes his own winners, crosses if he can, and partner cashes.
  struct Winners {
    SuitCounts own;
    SuitCounts partners;
    // Partner's top cards in the suits that the leader holds.
    Cards entries;
    int wanted;
    Cards relevant_cards = 0;
  };

  static REDOUBLE_INLINE SuitCounts longest_other(const Ending& ending, u32 seat) {
    return ending.shapes[second_hand] | ending.shapes[fourth_hand] | ending.shapes[seat ^ 2];
  }

  // Top cards, or the whole suit where those leave the other hands void.
  static REDOUBLE_INLINE SuitCounts winners_of(const Ending& ending, u32 seat) {
    const SuitCounts tops = top_runs(ending.hands[seat]);
    return tops | (ending.shapes[seat] & ~suits_with(longest_other(ending, seat) & ~tops));
  }

  static REDOUBLE_INLINE Winners top_winners(const Ending& ending) {
    return {winners_of(ending, leader), winners_of(ending, third_hand),
            ending.hands[third_hand] & ending.shapes[leader] & top_cards, ending.target};
  }

  static REDOUBLE_INLINE Proof by_trumps(const Ending& ending, u32 seat, int wanted) {
    const Cards side = ending.hands[seat] | ending.hands[seat + 2];
    const auto among = [&](Cards tops) {
      const u64 late = ending.late_seats() & TopTrumps::cards;
      return top_trump_table[(side & tops) | late << TopTrumps::counted];
    };
    const int by_length = std::max(ending.trump_length(seat), ending.trump_length(seat + 2)) -
                          ending.trump_length(seat ^ 1) - ending.trump_length(seat ^ 3);
    if (std::max<int>(by_length, among(TopTrumps::cards).tricks) < wanted) return Proof::none();
    Cards relevant_cards = 0;
    if (by_length < wanted)
      for (TopTrumps top = among(TopTrumps::cards); top.tricks >= wanted;
           top = among(relevant_cards >> 1))
        relevant_cards = top.relevant_cards;
    return seat == leader ? Proof::made(relevant_cards) : Proof::failed(relevant_cards);
  }

  // The rounds of each side suit that nobody ruffs, once so many rounds of trumps are `drawn`.
  static REDOUBLE_INLINE SuitCounts safe_rounds(const Ending& ending, SuitCounts drawn) {
    SuitCounts rounds = any_card ^ first_suit;
    for (const SuitCounts shape : {ending.shapes[second_hand], ending.shapes[fourth_hand]})
      rounds &= shape | only_if(!(shape & first_suit & ~drawn), any_card);
    return rounds;
  }

  // The hand with the top trumps cashes them before its other winners.
  static REDOUBLE_INLINE void allow_for_trumps(const Ending& ending, Winners& winners) {
    const Card trump_entry = winners.entries & first_suit;
    const SuitCounts own_tops = top_runs(ending.hands[leader]) & first_suit;
    const SuitCounts drawn =
        own_tops | only_if(trump_entry, top_runs(ending.hands[third_hand]) & first_suit);
    const SuitCounts safe_for_partner = safe_rounds(ending, drawn);
    winners.own &= safe_rounds(ending, own_tops);
    winners.partners &= safe_for_partner;
    winners.entries &= safe_for_partner | trump_entry;

    const SuitCounts outstanding =
        (ending.shapes[second_hand] | ending.shapes[fourth_hand]) & first_suit;
    const int longer = std::max(ending.trump_length(leader), ending.trump_length(third_hand));
    winners.wanted -= outstanding & ~drawn ? Path::count(drawn) : longer;
    winners.relevant_cards = (drawn & outstanding) | trump_entry;
    // A hand that ran out of side cards would have to ruff its partner's winner.
    const bool has_room = winners.wanted <= ending.tricks_left - longer;
    winners.own = only_if(has_room, winners.own);
    winners.partners = only_if(has_room, winners.partners);
  }

  static REDOUBLE_INLINE Proof by_cashing(const Ending& ending, const Winners& winners) {
    const SuitCounts own = winners.own, reachable = only_if(winners.entries, winners.partners);
    if (Path::count(own | reachable) < winners.wanted) return Proof::none();

    // The fewer ranks a proof names, the more endings it fits. So only enough winners are taken,
    // beginning with the entry and with the suits that nobody else holds.
    const bool crosses = Path::count(own) < winners.wanted;
    const SuitCounts partners = only_if(crosses, reachable);
    const Card entry = only_if(crosses, first_of(winners.entries));
    const SuitCounts first =
        (entry & partners) | (own & ~suits_with(longest_other(ending, leader)));
    const int more = std::max(winners.wanted - Path::count(first), 0);
    const SuitCounts taken = Path::first_few((own | partners) & ~first, more);
    const SuitCounts contested =
        (own & longest_other(ending, leader)) | (partners & longest_other(ending, third_hand));
    return Proof::made(winners.relevant_cards | entry | (taken & contested));
  }
};

}  // namespace redouble::solver

// Tricks that a side is sure of, which settle a search without playing a card.
#pragma once

#include "ending.hpp"

namespace redouble::solver {

template <class Path>
class SureTricks {
 public:
  explicit SureTricks(const Ending& ending) : ending_(ending) {}

  Proof settle() const {
    const int target = ending_.target;
    Cards deciders = 0;
    if (cashes(target, deciders)) return Proof::made(deciders);
    if (ending_.all & ending_.trumps) {
      const int to_beat = ending_.tricks_left - target + 1;
      for (u32 seat = 0; seat < 4; ++seat)
        if (trump_tricks(seat, seat & 1 ? to_beat : target, deciders))
          return seat & 1 ? Proof::failed(deciders) : Proof::made(deciders);
    }
    return Proof::none();
  }

 private:
  int length(u32 seat, u32 shift) const { return (ending_.lengths >> (shift + 4 * seat)) & 15; }

  bool trump_tricks(u32 seat, int wanted, Cards& deciders) const {
    const int mine = length(seat, 0);
    if (mine < wanted) return false;
    deciders = 0;
    if (mine - length(seat ^ 1, 0) - length(seat ^ 3, 0) >= wanted) return true;
    const Cards theirs = ending_.hands[seat ^ 1] | ending_.hands[seat ^ 3];
    int ahead = 0;
    for (Cards rest = ending_.hands[seat] & first_suit; rest; rest &= rest - 1) {
      deciders = rest ^ (rest - 1);
      if (++ahead - Path::count(theirs & deciders) >= wanted) return true;
    }
    return false;
  }

  bool cashes(int wanted, Cards& deciders) const {
    const Cards mine = ending_.hands[leader];
    const Cards tops = mine & ~(mine + top_cards);
    int ruffer2 = ending_.trumps ? length(1, 0) : 0, ruffer4 = ending_.trumps ? length(3, 0) : 0;
    int side_room = ending_.trumps ? ending_.tricks_left - length(partner, 0) + 1 : 13;
    for (u32 shift = 0; shift < 64; shift += 16) {
      const int top = Path::count((tops >> shift) & first_suit);
      const int others = std::max({length(1, shift), length(2, shift), length(3, shift)});
      int tricks = top >= others ? length(0, shift) : top;
      if (shift == 0 && ending_.trumps) {
        ruffer2 -= tricks;
        ruffer4 -= tricks;
      } else {
        if (ruffer2 > 0) tricks = std::min(tricks, length(1, shift));
        if (ruffer4 > 0) tricks = std::min(tricks, length(3, shift));
        tricks = std::min(tricks, side_room);
        side_room -= tricks;
      }
      tricks = std::min(tricks, wanted);
      deciders |= ((Cards{1} << std::min(tricks, others)) - 1) << shift;
      wanted -= tricks;
      if (wanted == 0) return true;
    }
    return false;
  }

  const Ending& ending_;
};

}  // namespace redouble::solver

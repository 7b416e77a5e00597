// The search for any processor.
#include "tree.hpp"

namespace redouble::solver {
namespace {

struct PortablePath {
  static int count(Cards suit_cards) { return bit_tables.length[suit_cards]; }

  // Closes the gaps that a trick leaves, and opens them again.
  class Gaps {
   public:
    Gaps(Cards played, Cards, Cards) {
      for (Cards& lower : lower_) {
        const Card card = std::bit_floor(played);
        played ^= card;
        lower = suit_of(card) & (0 - card);
      }
    }

    Cards close(Cards cards) const {
      for (const Cards lower : lower_) cards = (cards & ~lower) | ((cards >> 1) & lower);
      return cards;
    }

    Cards open(Cards cards) const {
      for (auto lower = lower_.rbegin(); lower != lower_.rend(); ++lower) cards += cards & *lower;
      return cards;
    }

   private:
    std::array<Cards, 4> lower_;
  };

  static u32 matches(const Cache::Block& block, const Ending& ending) {
    u32 found = 0;
    for (u32 place = 0; place < Cache::block_size; ++place) {
      const Cards moved = (block.opponents[place] ^ ending.opponents()) |
                          (block.late_seats[place] ^ ending.late_seats());
      const u32 answers = (block.targets[place] >> ending.target) & 1;
      found |= (((moved & block.deciders[place]) == 0) & answers) << place;
    }
    return found;
  }
};

}  // namespace

Proof search_portably(SearchState& state, const Ending& ending, std::span<const Card> played) {
  return Tree<PortablePath>(state).resume(ending, played);
}

}  // namespace redouble::solver

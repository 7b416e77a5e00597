// Ways to fill one seat from the cards that are left.
#pragma once

#include <span>
#include <vector>

#include "generator/alias_table.hpp"
#include "generator/lanes.hpp"

namespace redouble::generator {

// How many cards come from each of four pools: suits, or runs of 13 undealt cards.
using Split = std::array<u8, 4>;

// Gives a seat `wanted` of the `undealt` cards, every choice equally likely.
class AnyCards {
 public:
  AnyCards(u32 seat, u32 undealt, u32 wanted);

  template <class Bits>
  REDOUBLE_INLINE void deal(Lanes& lanes, Random& random) const {
    const u32 size = lanes.size;
    Hand* hands = lanes.hands[seat_].data();
    if (takes_all_) {
      for (u32 lane = 0; lane < size; ++lane) hands[lane] |= lanes.undealt(lane);
      return;
    }
    std::array<u32, lane_count> picks;
    for (u32 lane = 0; lane < size; ++lane) picks[lane] = alias_.draw(random);
    for (u32 lane = 0; lane < size; ++lane) {
      const Choice& choice = choices_[picks[lane]];
      const auto index = random.below_each(choice.ways);
      u64 chosen = 0;
      for (u32 run = 0; run < 4; ++run) {
        chosen |= u64{bit_tables.subsets[choice.first[run] + index[run]]} << (ranks * run);
      }
      hands[lane] |= Bits::deposit(chosen, lanes.undealt(lane));
    }
  }

 private:
  struct Choice {
    std::array<u16, 4> ways, first;
  };

  u32 seat_;
  bool takes_all_;
  std::vector<Choice> choices_;
  AliasTable alias_;
};

// Gives the third seat cards that leave it and the fourth with a listed pair of shapes.
class ShapedCards {
 public:
  // Entry i takes splits[i] in weights[i] ways when the undealt cards have shape code codes[i].
  ShapedCards(u32 seat, std::span<const u32> codes, std::span<const Split> splits,
              std::span<const u64> weights);

  template <class Bits>
  REDOUBLE_INLINE void deal(Lanes& lanes, Random& random) const {
    const u32 size = lanes.size;
    std::array<Split, lane_count> picks;
    for (u32 lane = 0; lane < size; ++lane) {
      const SplitTable& table = tables_[shape_code<Bits>(lanes.undealt(lane))];
      picks[lane] = table.splits[table.alias.draw(random)];
    }
    for (u32 lane = 0; lane < size; ++lane) {
      const Hand pool = lanes.undealt(lane);
      const Split& split = picks[lane];
      std::array<u16, 4> ways;
      for (u32 suit = 0; suit < 4; ++suit) {
        ways[suit] = bit_tables.choose[Bits::length(holding(pool, suit))][split[suit]];
      }
      const auto index = random.below_each(ways);
      for (u32 suit = 0; suit < 4; ++suit) {
        const u32 chosen = nth_subset(split[suit], index[suit]);
        lanes.hands[seat_][lane] |= Hand{Bits::deposit_in_suit(chosen, holding(pool, suit))}
                                    << (suit_bits * suit);
      }
    }
  }

 private:
  struct SplitTable {
    std::vector<Split> splits;
    AliasTable alias;
  };

  u32 seat_;
  std::vector<SplitTable> tables_;
};

}  // namespace redouble::generator

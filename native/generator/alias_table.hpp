// Walker's alias method in whole numbers, so that each chance is exactly its weight's share.
#pragma once

#include <span>
#include <vector>

#include "common/random.hpp"

namespace redouble::generator {

// Draws a choice by weight in constant time.
class AliasTable {
 public:
  AliasTable() = default;
  // The weights must add up to more than 0 and less than 2^62.
  explicit AliasTable(std::span<const u64> weights);

  REDOUBLE_INLINE u32 draw(Random& random) const {
    for (;;) {
      const u64 ticket = random.below(tickets_);
      const u32 own = static_cast<u32>(ticket) & bin_mask_;
      const Bin& bin = bins_[own];
      // Arithmetic, since a branch here cannot be predicted.
      const u32 keep = 0u - static_cast<u32>(ticket < bin.own_below);
      const u32 choice = (own & keep) | (bin.other & ~keep);
      if (choice < choices_) [[likely]] {
        return choice;
      }
    }
  }

 private:
  struct Bin {
    u64 own_below;
    u32 other;
  };

  std::vector<Bin> bins_;
  u64 tickets_ = 0;
  u32 bin_mask_ = 0;
  u32 choices_ = 0;
};

}  // namespace redouble::generator

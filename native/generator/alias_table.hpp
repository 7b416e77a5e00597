// Walker's alias method in whole numbers, so that each chance is exactly its weight's share.
#pragma once

#include <span>
#include <vector>

#include "common/random.hpp"

namespace redouble::generator {

class Alias {
 public:
  Alias() = default;
  // The weights must add up to more than 0 and less than 2^62.
  explicit Alias(std::span<const u64> weights);

  REDOUBLE_INLINE u32 draw(Random& random) const {
    for (;;) {
      const u64 ticket = random.below(tickets_);
      const u32 own = static_cast<u32>(ticket) & bucket_mask_;
      const Bucket& bucket = buckets_[own];
      // Arithmetic, since a branch here cannot be predicted.
      const u32 keep = 0u - static_cast<u32>(ticket < bucket.own_below);
      const u32 choice = (own & keep) | (bucket.other & ~keep);
      if (choice < choices_) [[likely]] {
        return choice;
      }
    }
  }

 private:
  struct Bucket {
    u64 own_below;
    u32 other;
  };

  std::vector<Bucket> buckets_;
  u64 tickets_ = 0;
  u32 bucket_mask_ = 0;
  u32 choices_ = 0;
};

}  // namespace redouble::generator

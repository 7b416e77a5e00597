// Builds an alias table, topping up each light choice from a heavy one.
#include "generator/alias_table.hpp"

#include <numeric>

namespace redouble::generator {

AliasTable::AliasTable(std::span<const u64> weights) : choices_(static_cast<u32>(weights.size())) {
  const u64 total = std::accumulate(weights.begin(), weights.end(), u64{0});
  constexpr u64 total_limit = u64{1} << 62, small_total = 1 << 24;
  require(total > 0 && total < total_limit, "weights out of range");

  // One extra choice, which is redrawn, rounds the total up to whole bins.
  // Small totals are scaled first, to keep that choice rare.
  const u32 size = std::bit_ceil(choices_ + 1);
  const u64 scale = total < small_total ? size : 1;
  const u64 capacity = (total * scale + size - 1) / size;
  std::vector<u64> left(size, 0);
  for (u32 choice = 0; choice < choices_; ++choice) left[choice] = weights[choice] * scale;
  tickets_ = capacity * size;
  left[choices_] = tickets_ - total * scale;
  bin_mask_ = size - 1;

  std::vector<u32> light, heavy;
  bins_.resize(size);
  for (u32 choice = 0; choice < size; ++choice) {
    bins_[choice] = {tickets_, choice};
    (left[choice] < capacity ? light : heavy).push_back(choice);
  }
  while (!light.empty()) {
    const u32 own = light.back(), other = heavy.back();
    light.pop_back();
    bins_[own] = {left[own] * size, other};
    left[other] -= capacity - left[own];
    if (left[other] < capacity) {
      heavy.pop_back();
      light.push_back(other);
    }
  }
}

}  // namespace redouble::generator

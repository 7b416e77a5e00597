// Builds the bit tables at start-up.
#include "common/bits.hpp"

#include <bit>

namespace redouble {
namespace {

u8 deposit_bit_by_bit(u32 bits, u32 mask) {
  u32 result = 0;
  for (; mask != 0; mask &= mask - 1, bits >>= 1) {
    result |= (bits & 1) << std::countr_zero(mask);
  }
  return static_cast<u8>(result);
}

BitTables make_bit_tables() {
  BitTables tables{};
  for (u32 mask = 0; mask < BitTables::deposit_size; ++mask) {
    for (u32 bits = 0; bits < BitTables::deposit_size; ++bits) {
      tables.deposit[mask][bits] = deposit_bit_by_bit(bits, mask);
    }
  }
  for (u32 n = 0; n <= ranks; ++n) {
    tables.choose[n][0] = 1;
    for (u32 k = 1; k <= n; ++k) {
      tables.choose[n][k] = static_cast<u16>(tables.choose[n - 1][k - 1] + tables.choose[n - 1][k]);
    }
  }
  for (u32 size = 1; size <= ranks; ++size) {
    tables.first_subset[size] =
        static_cast<u16>(tables.first_subset[size - 1] + tables.choose[ranks][size - 1]);
  }
  auto next = tables.first_subset;
  for (u32 cards = 0; cards < holdings; ++cards) {
    tables.length[cards] = static_cast<u8>(std::popcount(cards));
    tables.subsets[next[tables.length[cards]]++] = static_cast<u16>(cards);
  }
  return tables;
}

}  // namespace

const BitTables bit_tables = make_bit_tables();

}  // namespace redouble

// A batch of deals in the making, laid out so that one operation runs down all of them.
#pragma once

#include <array>

#include "common/bits.hpp"

namespace redouble::generator {

constexpr u32 lane_count = 256;

// One deal to a lane, stored seat by seat.
struct Lanes {
  std::array<std::array<Hand, lane_count>, 4> hands;
  // Which try of the run each lane is.
  std::array<u64, lane_count> serials;
  u32 size = 0;

  REDOUBLE_INLINE Hand undealt(u32 lane) const {
    return whole_pack & ~(hands[0][lane] | hands[1][lane] | hands[2][lane] | hands[3][lane]);
  }

  REDOUBLE_INLINE Deal deal(u32 lane) const {
    return {hands[0][lane], hands[1][lane], hands[2][lane], hands[3][lane]};
  }

  REDOUBLE_INLINE void put(u32 lane, const Deal& deal, u64 serial) {
    for (u32 seat = 0; seat < 4; ++seat) hands[seat][lane] = deal[seat];
    serials[lane] = serial;
  }

  REDOUBLE_INLINE void keep_where(const i32* passed) {
    const u32 count = size;
    std::array<u32, lane_count> survivors;
    u32 kept = 0;
    for (u32 lane = 0; lane < count; ++lane) {
      survivors[kept] = lane;
      kept += passed[lane] != 0;
    }
    if (kept == count) return;
    for (u32 lane = 0; lane < kept; ++lane) {
      put(lane, deal(survivors[lane]), serials[survivors[lane]]);
    }
    size = kept;
  }
};

}  // namespace redouble::generator

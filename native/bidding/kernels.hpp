// The loops over a block of hands, compiled once for each code path.
#pragma once

#include <array>
#include <span>

#include "generator/program.hpp"

namespace redouble::bidding {

using generator::combine, generator::Opcode;

// Statistics of a value over some hands. The mean and the variance are in hundredths.
struct Summary {
  i32 least, most, mean, variance;
};

constexpr u32 block_size = 128;

// A set of a block's hands.
struct Lanes {
  static constexpr u32 word_size = 64;
  std::array<u64, block_size / word_size> words{};

  bool any() const { return (words[0] | words[1]) != 0; }
  Lanes operator&(Lanes other) const {
    return {{words[0] & other.words[0], words[1] & other.words[1]}};
  }
  Lanes operator|(Lanes other) const {
    return {{words[0] | other.words[0], words[1] | other.words[1]}};
  }
  Lanes operator-(Lanes other) const {
    return {{words[0] & ~other.words[0], words[1] & ~other.words[1]}};
  }
};

// In place of a count, for arithmetic, which is seldom used as a test.
constexpr u32 uncounted = block_size + 1;

// One code path's loops. Each that fills a row returns how many of its results are not 0.
struct Kernels {
  // For `holding`, `hand_total` and `shape_code`.
  u32 (*load)(Opcode opcode, u32 suit, const i32* table, const Hand* hands, u32 size, i32* out);
  // A position beyond the table reads its last entry.
  u32 (*look_up)(std::span<const i32> table, const i32* positions, u32 size, i32* out);
  // For the other opcodes, with the rows of as many operands as they take.
  u32 (*operate)(Opcode opcode, const i32* a, const i32* b, const i32* c, u32 size, i32* out);
  // A judged condition counts among the `rivals` of the open hands that meet it. Any other closes
  // those that have no rivals yet. The result is `is_open`.
  u32 (*pass_over)(const i32* holds, bool is_judged, u32 size, i32* is_open, i32* rivals);
  // The other lanes keep their values.
  u32 (*infer)(std::span<const network::Input> inputs, const network::Sums* sums, const i32* later,
               Lanes wanted, u32 size, i32* out);
  Lanes (*true_lanes)(const i32* row, u32 size);
  // Of 1 to 256 values.
  Summary (*summarize)(std::span<const i32> values);
};

const Kernels& kernels_for(CodePath path);

}  // namespace redouble::bidding

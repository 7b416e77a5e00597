// The loops over a block of hands, compiled once for each code path.
#pragma once

#include <span>

#include "generator/program.hpp"

namespace redouble::bidding {

using generator::combine, generator::Opcode;

// Statistics of a value over some hands. The mean and the variance are in hundredths.
struct Summary {
  i32 least, most, mean, variance;
};

// One code path's loops. Each returns how many of its results are not 0.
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
  // For the hands that are wanted, or with no such row for all. The others get 0.
  u32 (*infer)(std::span<const network::Input> inputs, const network::Sums* sums, const i32* later,
               const i32* is_wanted, u32 size, i32* out);
  // Of 1 to 256 values.
  Summary (*summarize)(std::span<const i32> values);
};

const Kernels& kernels_for(CodePath path);

}  // namespace redouble::bidding

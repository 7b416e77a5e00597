// A program's outputs on finished deals: one by one, or added up.
#pragma once

#include <memory>
#include <span>

#include "generator/program.hpp"

namespace redouble::generator {

// A view of the caller's deals.
struct DealList {
  const Hand* hands;  // four a deal
  const u64* serials;
  std::size_t size;
  u64 random_key;
};

// Output by output, a value for each deal.
std::unique_ptr<i32[]> evaluate(const Program& program, const DealList& deals, CodePath path);

// An output with `cells` above 0 is a cell number, and yields the count in each cell.
// Any other yields three numbers: its sum, and the sums of the high and low 32 bits of its square.
std::unique_ptr<i64[]> tally(const Program& program, const DealList& deals,
                             std::span<const u32> cells, CodePath path);
std::size_t tally_size(std::span<const u32> cells);

}  // namespace redouble::generator

// Builds the tables from which the seat dealers draw.
#include "generator/seat_dealers.hpp"

#include <algorithm>

namespace redouble::generator {

AnyCards::AnyCards(u32 seat, u32 undealt, u32 wanted) : seat_(seat), takes_all_(undealt == wanted) {
  std::array<u32, 4> run_sizes;
  for (u32 run = 0; run < 4; ++run) {
    run_sizes[run] = std::min(ranks, undealt - std::min(undealt, ranks * run));
  }
  std::vector<u64> weights;
  for (u32 code = 0; code < shape_codes; ++code) {
    const auto [a, b, c] = lengths_in_code(code);
    if (a + b + c > wanted) continue;
    const std::array<u32, 4> split{a, b, c, wanted - a - b - c};
    Choice choice;
    u64 weight = 1;
    for (u32 run = 0; run < 4; ++run) {
      choice.ways[run] = bit_tables.choose[run_sizes[run]][split[run]];
      choice.first[run] = bit_tables.first_subset[split[run]];
      weight *= choice.ways[run];
    }
    if (weight == 0) continue;
    choices_.push_back(choice);
    weights.push_back(weight);
  }
  alias_ = AliasTable(weights);
}

ShapedCards::ShapedCards(u32 seat, std::span<const u32> codes, std::span<const Split> splits,
                         std::span<const u64> weights)
    : seat_(seat), tables_(shape_codes) {
  std::vector<std::vector<u64>> table_weights(shape_codes);
  for (std::size_t entry = 0; entry < codes.size(); ++entry) {
    tables_.at(codes[entry]).splits.push_back(splits[entry]);
    table_weights[codes[entry]].push_back(weights[entry]);
  }
  for (u32 code = 0; code < shape_codes; ++code) {
    if (!table_weights[code].empty()) tables_[code].alias = AliasTable(table_weights[code]);
  }
}

}  // namespace redouble::generator

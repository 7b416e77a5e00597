// Binds compiled conditions, and the sampler with its tables.
#include "bindings/bindings.hpp"
#include "generator/evaluation.hpp"
#include "generator/sampler.hpp"

namespace redouble::generator {
namespace {

DealList deal_list(const InputArray<u64>& hands, const InputArray<u64>& serials, u64 random_key) {
  require(hands.size() == 4 * serials.size(), "four hands a serial");
  return {hands.data(), serials.data(), serials.size(), random_key};
}

void bind_program(nb::module_& module) {
  nb::enum_<Opcode>(module, "Opcode")
      .value("CONSTANT", Opcode::constant)
      .value("HOLDING", Opcode::holding)
      .value("ADD_HOLDING", Opcode::add_holding)
      .value("HAND_TOTAL", Opcode::hand_total)
      .value("SHAPE_CODE", Opcode::shape_code)
      .value("LOOKUP", Opcode::lookup)
      .value("RANDOM", Opcode::random)
      .value("NETWORK", Opcode::network)
      .value("IF", Opcode::select)
      .value("NOT", Opcode::logical_not)
      .value("ADD", Opcode::add)
      .value("SUBTRACT", Opcode::subtract)
      .value("MULTIPLY", Opcode::multiply)
      .value("DIVIDE", Opcode::divide)
      .value("REMAINDER", Opcode::remainder)
      .value("MINIMUM", Opcode::minimum)
      .value("MAXIMUM", Opcode::maximum)
      .value("EQUAL", Opcode::equal)
      .value("NOT_EQUAL", Opcode::not_equal)
      .value("LESS", Opcode::less)
      .value("LESS_EQUAL", Opcode::less_equal)
      .value("GREATER", Opcode::greater)
      .value("GREATER_EQUAL", Opcode::greater_equal)
      .value("AND", Opcode::logical_and)
      .value("OR", Opcode::logical_or);

  nb::class_<Program>(module, "Program")
      .def(
          "__init__",
          [](Program* self, InputArray<i32> code, InputArray<i32> tables, std::vector<i32> outputs,
             u32 register_count) {
            new (self) Program{records<Instruction>(code), copied(tables), std::move(outputs),
                               register_count};
          },
          "code"_a, "tables"_a, "outputs"_a, "register_count"_a)
      .def("evaluate",
           [](const Program& self, InputArray<u64> hands, InputArray<u64> serials, u64 key,
              CodePath path) {
             const DealList deals = deal_list(hands, serials, key);
             return handed_over(without_gil([&] { return evaluate(self, deals, path); }),
                                {self.outputs.size(), deals.size});
           })
      .def("tally", [](const Program& self, InputArray<u64> hands, InputArray<u64> serials, u64 key,
                       const std::vector<u32>& cells, CodePath path) {
        require(cells.size() == self.outputs.size(), "cells an output");
        const DealList deals = deal_list(hands, serials, key);
        return handed_over(without_gil([&] { return tally(self, deals, cells, path); }),
                           {tally_size(cells)});
      });
}

void bind_stacked_hands(nb::module_& module) {
  nb::class_<SuitTable>(module, "SuitTable")
      .def(
          "__init__",
          [](SuitTable* self, u32 spot_cards, u32 key_count, InputArray<u32> counts,
             InputArray<u32> first_rows, InputArray<u32> rows) {
            new (self) SuitTable{spot_cards, key_count, copied(counts), copied(first_rows),
                                 records<SuitRow>(rows)};
          },
          "spot_cards"_a, "key_count"_a, "counts"_a, "first_rows"_a, "rows"_a);

  nb::class_<HalfTable>(module, "HalfTable")
      .def(
          "__init__",
          [](HalfTable* self, const SuitTable& first, const SuitTable& second, InputArray<u32> keys,
             InputArray<u32> columns, InputArray<u64> counts, InputArray<u32> first_pairs,
             InputArray<u16> pairs) {
            new (self) HalfTable{
                {first, second}, copied(keys),        records<std::array<u32, 2>>(columns),
                copied(counts),  copied(first_pairs), records<std::array<u16, 2>>(pairs)};
          },
          "first"_a, "second"_a, "keys"_a, "columns"_a, "counts"_a, "first_pairs"_a, "pairs"_a);

  // It takes over the two halves, which are large.
  nb::class_<StackedHands>(module, "StackedHands")
      .def(
          "__init__",
          [](StackedHands* self, std::array<u32, 2> seats, InputArray<u64> weights,
             InputArray<u32> patterns, InputArray<u64> pattern_counts, HalfTable& majors,
             HalfTable& minors, InputArray<u32> endings, InputArray<u64> ending_counts,
             InputArray<u8> masks) {
            new (self) StackedHands{seats,
                                    AliasTable(viewed(weights)),
                                    records<Pattern>(patterns),
                                    copied(pattern_counts),
                                    std::move(majors),
                                    std::move(minors),
                                    records<Completion>(endings),
                                    copied(ending_counts),
                                    copied(masks),
                                    masks.shape(1)};
          },
          "seats"_a, "weights"_a, "patterns"_a, "pattern_counts"_a, "majors"_a, "minors"_a,
          "endings"_a, "ending_counts"_a, "masks"_a);
}

void bind_sampler(nb::module_& module) {
  nb::class_<AnyCards>(module, "AnyCards")
      .def(nb::init<u32, u32, u32>(), "seat"_a, "undealt"_a, "wanted"_a);

  nb::class_<ShapedCards>(module, "ShapedCards")
      .def(
          "__init__",
          [](ShapedCards* self, u32 seat, InputArray<u32> codes, InputArray<u8> splits,
             InputArray<u64> weights) {
            new (self) ShapedCards(seat, viewed(codes), records<Split>(splits), viewed(weights));
          },
          "seat"_a, "codes"_a, "splits"_a, "weights"_a);

  nb::class_<Recipe>(module, "Recipe").def(nb::init<Deal, std::vector<Step>>());

  nb::class_<Sampler>(module, "Sampler")
      .def("__init__",
           [](Sampler* self, std::vector<Recipe> recipes, InputArray<u64> weights) {
             new (self) Sampler(std::move(recipes), viewed(weights));
           })
      .def("draw", [](const Sampler& self, Random::State state, u64 first_serial, u32 tries,
                      u64 random_key, CodePath path) {
        AcceptedDeals accepted =
            without_gil([&] { return self.draw({state, first_serial, tries, random_key}, path); });
        const std::size_t size = accepted.size;
        return std::pair(handed_over(std::move(accepted.hands), {size, 4}),
                         handed_over(std::move(accepted.serials), {size}));
      });
}

}  // namespace

void bind(nb::module_& module) {
  bind_program(module);
  bind_stacked_hands(module);
  bind_sampler(module);
}

}  // namespace redouble::generator

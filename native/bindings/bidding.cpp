// Binds the graph of bidding rules and its evaluation.
#include "bidding/shown_hands.hpp"
#include "bindings/bindings.hpp"

namespace redouble::bidding {

// These keep the GIL, which is what lets threads share what they have found.
void bind(nb::module_& module) {
  using Nodes = std::vector<i32>;
  const auto as_array = [](std::span<const Hand> hands) {
    return filled<Hand>(hands.size(), [&](Hand* out) { std::ranges::copy(hands, out); });
  };
  nb::enum_<Origin>(module, "Statistic")
      .value("LEAST", Origin::least)
      .value("MOST", Origin::most)
      .value("MEAN", Origin::mean)
      .value("VARIANCE", Origin::variance);
  nb::class_<RuleGraph>(module, "RuleGraph")
      .def(nb::init<CodePath>())
      .def("add_table",
           [](RuleGraph& self, InputArray<i32> all) { return self.add_table(viewed(all)); })
      .def("add_operation", &RuleGraph::add_operation)
      .def("add_network", [](RuleGraph& self, const Nodes& inputs,
                             i32 weights) { return self.add_network(inputs, weights); })
      .def("add_judged", &RuleGraph::add_judged)
      .def("add_fact", &RuleGraph::add_fact)
      .def("add_statistic", &RuleGraph::add_statistic);
  nb::class_<Situation>(module, "Situation")
      .def(
          nb::init<std::shared_ptr<RuleGraph>, Nodes, std::array<std::shared_ptr<ShownHands>, 4>>())
      .def("value", &Situation::value)
      .def("true_places",
           [](Situation& self, const Nodes& nodes) {
             std::vector<u32> places;
             for (u32 place = 0; place < nodes.size(); ++place) {
               if (self.value(nodes[place]) != 0) places.push_back(place);
             }
             return places;
           })
      .def("values_for", [](Situation& self, Hand hand,
                            const Nodes& nodes) { return self.values_for(hand, nodes); })
      .def("first_true",
           [](Situation& self, const Nodes& conditions, Hand hand) {
             i32 place = 0;
             self.first_true(conditions, {&hand, 1}, &place);
             return place;
           })
      .def("first_true_of_each",
           [](Situation& self, const Nodes& conditions, InputArray<u64> hands) {
             return filled<i32>(hands.size(),
                                [&](i32* out) { self.first_true(conditions, viewed(hands), out); });
           })
      .def("values", [](Situation& self, i32 node, InputArray<u64> hands) {
        return filled<i32>(hands.size(), [&](i32* out) { self.values(node, viewed(hands), out); });
      });
  nb::class_<ShownHands>(module, "ShownHands")
      .def(nb::init<>())
      .def("__init__",
           [](ShownHands* self, std::shared_ptr<ShownHands> before,
              std::shared_ptr<Situation> situation, std::vector<std::pair<Nodes, Nodes>> pairs,
              std::size_t fewest) {
             std::vector<Reading> readings;
             for (auto& [wanted, ranked] : pairs) {
               readings.push_back({std::move(wanted), std::move(ranked)});
             }
             new (self)
                 ShownHands(std::move(before), std::move(situation), std::move(readings), fewest);
           })
      .def("first",
           [=](ShownHands& self, std::size_t count) { return as_array(self.first(count)); })
      .def_prop_ro("reading", &ShownHands::reading)
      .def("fitting", [=](ShownHands& self, InputArray<u64> hands, bool earlier_too) {
        std::vector<Hand> kept = copied(hands);
        self.keep_fitting(kept, earlier_too);
        return as_array(kept);
      });
}

}  // namespace redouble::bidding

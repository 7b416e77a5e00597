// Binds the solver of suit combinations.
#include "bindings/bindings.hpp"
#include "suit/target.hpp"

namespace redouble::suit {

void bind(nb::module_& module) {
  nb::class_<Position>(module, "SuitPosition")
      .def("__init__",
           [](Position* self, std::array<Cards, 2> hands, std::array<u32, 2> entries,
              std::optional<u32> leader) {
             const Cards ours = hands[0] | hands[1];
             require(ours < holdings && !(hands[0] & hands[1]), "not two holdings of one suit");
             require(leader.value_or(0) < 2, "no such hand");
             new (self) Position{.hands = hands,
                                 .missing = (holdings - 1) ^ ours,
                                 .entries = entries,
                                 .on_lead = leader.value_or(either)};
           })
      .def_ro("hands", &Position::hands)
      .def_ro("missing", &Position::missing)
      .def("has_free_entries", &Position::has_free_entries)
      .def("after", &Position::after);

  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Solver>(module, "SuitSolver")
      .def(nb::init<const Position&, Poll>(), Released())
      .def("groups",
           [](const Solver& self) {
             std::vector<Cards> groups;
             for (std::size_t at = 0; at < self.groups().size(); ++at) {
               groups.push_back(self.groups()[at]);
             }
             return groups;
           })
      .def("layouts", [](const Solver& self) { return self.groups().layouts(self.start()); })
      .def("plays", [](const Solver& self, Cards missing) { return self.groups().plays(missing); })
      .def("ceiling", &Solver::ceiling)
      .def(
          "best",
          [](const Solver& self, const std::vector<i64>& gains, i64 to_beat, std::size_t most) {
            return self.best(gains, to_beat, most);
          },
          Released());

  nb::class_<Target>(module, "SuitTarget")
      .def(nb::init<Solver&, Tricks, std::vector<i64>, u32>(), nb::keep_alive<1, 2>())
      .def_ro_static("NO_CARD", &Target::no_card)
      .def("thirds", &Target::thirds)
      .def("raised", &Target::raised, nb::keep_alive<0, 1>())
      .def("deals", &Target::deals)
      .def("at_stake", &Target::at_stake)
      .def("is_kept_from_the_top", &Target::is_kept_from_the_top)
      .def("is_kept_on_the_merits", &Target::is_kept_on_the_merits);
}

}  // namespace redouble::suit

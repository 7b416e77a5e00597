// Binds the double-dummy solver.
#include "solver/solver.hpp"

#include "bindings/bindings.hpp"

namespace redouble::solver {

void bind(nb::module_& module) {
  using Played = const std::vector<u32>&;
  const auto released = nb::call_guard<nb::gil_scoped_release>();
  nb::class_<Solver>(module, "Solver")
      .def(nb::init<std::size_t, CodePath, std::function<void()>>(), "memory_bytes"_a, "path"_a,
           "check"_a)
      .def_prop_ro("nodes", &Solver::nodes)
      .def_prop_ro("cache_bytes", &Solver::cache_bytes)
      .def(
          "tricks",
          [](Solver& self, const Deal& hands, u32 trump, u32 seat, Played trick, int low, int high,
             int guess) { return self.tricks({hands, trump, seat, trick}, low, high, guess); },
          "hands"_a, "trump"_a, "leader"_a, "trick"_a, "low"_a = 0, "high"_a = int{ranks},
          "guess"_a = -1, released)
      .def(
          "card_values",
          [](Solver& self, const Deal& hands, u32 trump, u32 seat, Played trick, int guess) {
            return self.card_values({hands, trump, seat, trick}, guess);
          },
          "hands"_a, "trump"_a, "leader"_a, "trick"_a, "guess"_a = -1, released)
      .def("declarer_tricks", &Solver::declarer_tricks, "hands"_a, "trump"_a, released);
}

}  // namespace redouble::solver

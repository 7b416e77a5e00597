// Binds the single-dummy search and the lines that it finds.
#include "bindings/bindings.hpp"
#include "single_dummy/search.hpp"

namespace redouble::single_dummy {

void bind(nb::module_& module) {
  nb::class_<PlayView>(module, "PlayView")
      .def(nb::init<std::array<Hand, 2>, Hand, Hand, bool, u32, u32, int>())
      .def("after", [](const PlayView& self, u32 bit) { return self.after(bit); });
  // It keeps the GIL, since it records its verdicts where other lines read them.
  nb::class_<PlayLine>(module, "PlayLine")
      .def_prop_ro("card", &PlayLine::card)
      .def("after", &PlayLine::after)
      .def("wins", [](const PlayLine& self, InputArray<u64> wests) {
        return filled<bool>(wests.size(), [&](bool* out) { self.wins(viewed(wests), out); });
      });
  nb::class_<Planner>(module, "Planner")
      .def(nb::init<std::size_t, CodePath, std::function<void()>>())
      .def_prop_ro("work", &Planner::work)
      .def_prop_ro("nodes", &Planner::nodes)
      .def_prop_ro("was_stopped", &Planner::was_stopped)
      .def_prop_ro("was_narrow", &Planner::was_narrow)
      .def("makes",
           [](Planner& self, const PlayView& view, InputArray<u64> wests) {
             return filled<bool>(wests.size(), [&](bool* out) {
               without_gil([&] { self.makes(view, viewed(wests), out); });
             });
           })
      .def(
          "search",
          [](Planner& self, const PlayView& view, InputArray<u64> wests, InputArray<u64> weights,
             u64 slack, const PlayLine* guide, int detours, u64 margin, u64 work_limit,
             double seconds) {
            return without_gil([&] {
              return self.search(view, viewed(wests), viewed(weights), slack, guide,
                                 {detours, margin, work_limit, seconds});
            });
          },
          "view"_a, "wests"_a, "weights"_a, "slack"_a, "guide"_a.none(), "detours"_a, "margin"_a,
          "work_limit"_a, "seconds"_a);
}

}  // namespace redouble::single_dummy

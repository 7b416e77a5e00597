// Binds the single-dummy search and the lines that it finds.
#include <nanobind/stl/unordered_map.h>

#include "bindings/bindings.hpp"
#include "single_dummy/playouts.hpp"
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

  nb::class_<Directions>(module, "Directions")
      .def(nb::init<std::vector<u32>, std::unordered_map<u64, u32>, std::optional<PlayLine>>(),
           "start"_a, "cards"_a, "proven"_a.none());
  using Pair = std::array<Hand, 2>;
  nb::class_<Playouts>(module, "Playouts")
      .def("__init__",
           [](Playouts* self, const PlayView& view, Pair spent, Pair voids,
              InputArray<double> by_holding, InputArray<double> by_points, bool wants_overtricks,
              u64 seed, std::size_t memory_bytes, CodePath path, std::function<void()> check) {
             new (self) Playouts({view, spent, voids}, {copied(by_holding), copied(by_points)},
                                 wants_overtricks, seed, memory_bytes, path, std::move(check));
           })
      .def_prop_ro("work", &Playouts::work)
      .def("play",
           [](Playouts& self, InputArray<u64> wests, InputArray<bool> are_deceptive,
              const Directions& directions, u32 traffic) {
             const std::vector<Playout> playouts = without_gil([&] {
               return self.play(viewed(wests), viewed(are_deceptive), directions, traffic);
             });
             return nb::bytes(playouts.data(), playouts.size() * sizeof(Playout));
           })
      .def("makes",
           [](Playouts& self, InputArray<u64> wests) {
             return filled<bool>(wests.size(), [&](bool* out) {
               without_gil([&] { self.makes(viewed(wests), out); });
             });
           })
      .def("options", [](const Playouts& self,
                         const std::vector<u32>& played) { return self.options(played); })
      .def("card",
           [](Playouts& self, const std::vector<u32>& played, const Directions& directions) {
             return without_gil([&] { return self.card(played, directions); });
           });
}

}  // namespace redouble::single_dummy

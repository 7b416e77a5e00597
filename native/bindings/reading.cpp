// Binds the scores that the reading of an auction gives to hands.
#include <nanobind/stl/tuple.h>

#include "bindings/bindings.hpp"
#include "common/random.hpp"
#include "reading/hand_scores.hpp"

namespace redouble::reading {

void bind(nb::module_& module) {
  nb::class_<Scale>(module, "ScoreScale")
      .def("__init__",
           [](Scale* self, InputArray<u8> parts, InputArray<u32> odds, InputArray<i32> sums) {
             new (self) Scale(viewed(parts), copied(odds), copied(sums));
           });
  nb::class_<HandScores>(module, "HandScores")
      .def("__init__",
           [](HandScores* self, std::shared_ptr<Scale> scale, InputArray<i32> terms,
              const std::vector<std::tuple<u32, InputArray<u16>, InputArray<i32>>>& given) {
             std::vector<JointTerm> joint;
             for (const auto& [side, parts, scores] : given) {
               joint.push_back({side, copied(parts), copied(scores)});
             }
             new (self) HandScores(std::move(scale), viewed(terms), std::move(joint));
           })
      .def("scores",
           [](const HandScores& self, InputArray<u64> deals) {
             return filled<i32>(deals.size() / 4, [&](i32* out) {
               for (const Deal& deal : records<Deal>(deals)) *out++ = self.score(deal);
             });
           })
      .def("walked", [](const HandScores& self, InputArray<u64> deals, Hand known, u32 steps,
                        i32 first_share, i32 last_share, u64 seed) {
        require(deals.size() % 4 == 0, "ragged array");
        return filled<Hand>(deals.size(), [&](Hand* out) {
          nb::gil_scoped_release released;
          std::ranges::copy(viewed(deals), out);
          for (std::size_t at = 0; at < deals.size(); at += 4) {
            const std::span<Hand, 4> deal(out + at, 4);
            self.walk(deal, known, steps, first_share, last_share, scramble(seed, at));
          }
        });
      });
}

}  // namespace redouble::reading

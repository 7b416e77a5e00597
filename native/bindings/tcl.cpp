// Binds the session that runs Deal's commands in a Tcl interpreter.
#include "bindings/bindings.hpp"
#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

// Bytes and no array, so that a script that needs no NumPy starts without it.
std::vector<Deal> deals_in(const nb::bytes& hands) {
  std::vector<Deal> deals(hands.size() / sizeof(Deal));
  if (!deals.empty()) std::memcpy(deals.data(), hands.data(), deals.size() * sizeof(Deal));
  return deals;
}

}  // namespace

void bind(nb::module_& module) {
  nb::enum_<Input>(module, "TclInput")
      .value("SHUFFLES", Input::shuffles)
      .value("SAMPLER", Input::sampler)
      .value("LIST", Input::list);

  nb::class_<Deck>(module, "TclDeck")
      .def_rw("input", &Deck::input)
      .def_rw("patience", &Deck::patience)
      .def_ro("stacked", &Deck::stacked)
      .def_prop_ro("hands", &Deck::hands)
      .def("take_seed", [](Deck& self) { return std::exchange(self.new_seed, {}); })
      .def("drop_survivors", &Deck::drop_survivors)
      .def("give",
           [](Deck& self, nb::bytes hands) { self.given = {deals_in(hands), {}, self.stacked}; })
      .def("give_survivors", [](Deck& self, nb::bytes hands, std::vector<double> tries) {
        std::vector<Deal> deals = deals_in(hands);
        require(tries.empty() || tries.size() == deals.size(), "tries");
        self.survivors = {std::move(deals), std::move(tries), self.stacked};
      });

  nb::class_<Session>(module, "TclSession")
      .def_ro("deck", &Session::deck)
      .def("cancel", [](const Session& self) { self.tcl.cancel(); })
      .def("role_of", [](const Session& self, std::string name) { return self.tcl.role_of(name); })
      .def("function_address",
           [](const Session& self, std::size_t slot) { return self.tcl.function_address(slot); });
  module.def("start_tcl_session", &start_session);
}

}  // namespace redouble::tcl

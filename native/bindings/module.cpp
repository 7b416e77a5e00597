// The Python module `redouble._native`. Its types are in src/redouble/_native.pyi.
#include "bindings/bindings.hpp"

NB_MODULE(_native, module) {
  using namespace redouble;
  // The command skips the last collection on exit, which is no leak.
  nb::set_leak_warnings(false);
  nb::enum_<CodePath>(module, "CodePath")
      .value("PORTABLE", CodePath::portable)
      .value("BMI2", CodePath::bmi2);
  module.def("fastest_code_path", &fastest_code_path);
  generator::bind(module);
  solver::bind(module);
  single_dummy::bind(module);
  pbn::bind(module);
  tcl::bind(module);
  bidding::bind(module);
  reading::bind(module);
  suit::bind(module);
}

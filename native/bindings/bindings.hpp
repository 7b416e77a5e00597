// What the bindings share: NumPy arrays in and out. Only this folder knows of Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cstring>
#include <memory>
#include <span>

#include "common/platform.hpp"

namespace redouble {

namespace nb = nanobind;
using namespace nb::literals;

template <class T>
using InputArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;
template <class T>
using OutputArray = nb::ndarray<nb::numpy, T>;

// A Record is a struct of several T, one to a row of the array.
template <class Record, class T>
std::vector<Record> records(const InputArray<T>& array) {
  require(array.nbytes() % sizeof(Record) == 0, "ragged array");
  std::vector<Record> copy(array.nbytes() / sizeof(Record));
  if (!copy.empty()) std::memcpy(copy.data(), array.data(), array.nbytes());
  return copy;
}

template <class T>
std::vector<T> copied(const InputArray<T>& array) {
  return records<T>(array);
}

template <class T>
std::span<const T> viewed(const InputArray<T>& array) {
  return {array.data(), array.size()};
}

// NumPy owns the values from here on.
template <class T>
OutputArray<T> handed_over(std::unique_ptr<T[]> values, std::initializer_list<std::size_t> shape) {
  T* data = values.release();
  return {data, shape, nb::capsule(data, [](void* p) noexcept { delete[] static_cast<T*>(p); })};
}

// A new array of `size` values, which `fill` writes through a pointer.
template <class T, class Fill>
OutputArray<T> filled(std::size_t size, Fill fill) {
  auto values = std::make_unique<T[]>(size);
  fill(values.get());
  return handed_over(std::move(values), {size});
}

template <class Work>
auto without_gil(Work work) {
  nb::gil_scoped_release released;
  return work();
}

// Each adds one subsystem to the module.
// clang-format off
namespace generator { void bind(nb::module_& module); }
namespace solver { void bind(nb::module_& module); }
namespace single_dummy { void bind(nb::module_& module); }
namespace pbn { void bind(nb::module_& module); }
namespace tcl { void bind(nb::module_& module); }
namespace bidding { void bind(nb::module_& module); }
namespace reading { void bind(nb::module_& module); }
namespace suit { void bind(nb::module_& module); }
// clang-format on

}  // namespace redouble

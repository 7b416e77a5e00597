// The part of Tcl's C interface that the commands need, for Tcl 8.6 and 9.
//
// It is reached as every Tcl extension reaches it, through the interpreter's table of stubs. So
// the build needs no Tcl, and the commands run in whichever one Python carries.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "common/platform.hpp"

namespace redouble::tcl {

struct Object;
struct Interp;
using Words = std::span<Object* const>;

enum class Code : int { ok, error, returned };

// A command's result. No value means the empty string.
struct Outcome {
  Outcome(Object* result = nullptr, Code how = Code::ok) : value(result), code(how) {}
  Object* value;
  Code code;
};

// A command gets the words after its name.
using Command = std::function<Outcome(Words)>;

// Thrown in a command, each of these becomes a Tcl error.
struct CommandError : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct WrongArgs {
  const char* usage;
};
// Tcl has the message already.
struct PendingError {};

// A handle to one interpreter.
class Tcl {
 public:
  explicit Tcl(std::uintptr_t interp);

  std::string_view text(Object* object) const {
    int size = 0;
    const char* bytes = call<Slot::get_string, const char*>(object, &size);
    return {bytes, static_cast<std::size_t>(size)};
  }
  std::string quoted(Object* object) const { return '"' + std::string(text(object)) + '"'; }
  Words elements(Object* list) const;
  std::optional<i64> integer_if_any(Object* object) const;
  i64 integer(Object* object) const;
  double real(Object* object) const;
  bool truth(Object* object) const;

  Object* of_text(std::string_view text) const;
  Object* of_integer(i64 number) const { return call<Slot::new_wide, Object*>(number); }
  Object* of_real(double number) const { return call<Slot::new_double, Object*>(number); }
  Object* of_list(Words elements) const;

  // At the global level. An error is left for the caller to pass on.
  Code run(Object* script) const;
  // At the global level too, but an error is thrown.
  Object* invoke(std::initializer_list<Object*> first, Words rest = {}) const;
  // In the caller's frame.
  bool holds(Object* expression) const;
  Object* result() const { return call<Slot::get_result, Object*>(interp_); }
  Object* global_if_any(Object* name) const;
  void note_error_in(std::string_view script_name) const;
  // From any thread: unwinds whatever runs, through every `catch`.
  void cancel() const;

  // `role` is what `role_of` will say of it, under any name.
  void define(const std::string& name, Command command, std::string role = "") const;
  // Empty if there is no such command. For one that is not ours, it is an address.
  std::string role_of(const std::string& name) const;

  void keep(Object* object) const { call<Slot::keep, void>(object, "", 0); }
  void release(Object* object) const { call<Slot::release, void>(object, "", 0); }
  std::uintptr_t function_address(std::size_t slot) const;

 private:
  // A function's number never changes. See generic/tcl.decls in Tcl's source.
  enum class Slot {
    release = 19,
    keep = 20,
    get_boolean = 32,
    get_double = 35,
    get_string = 41,
    get_elements = 45,
    new_double = 51,
    new_list = 53,
    new_string = 56,
    create_command = 96,
    expr_boolean = 136,
    get_command_info = 159,
    get_result = 166,
    get_variable = 195,
    reset_result = 217,
    set_error_code = 234,
    set_result = 235,
    eval_words = 292,
    eval_object = 293,
    get_wide = 487,
    new_wide = 488,
    append_error_info = 574,
    cancel = 580,
    get_error_line = 605,
  };
  // An int in Tcl 8. Passed in a register, it reads the same either way.
  using Size = std::ptrdiff_t;
  using Function = void (*)();
  struct Definition;

  template <Slot slot, class Result, class... Arguments>
  Result call(Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(functions_[static_cast<int>(slot)])(
        arguments...);
  }
  static int dispatch(void* definition, Interp*, int count, Object* const* words);
  int fail(const std::string& message) const;

  Interp* interp_;
  const Function* functions_;
};

// Keeps an object alive.
class ObjectRef {
 public:
  ObjectRef() = default;
  ObjectRef(const Tcl& tcl, Object* object) : tcl_(tcl), object_(object) { tcl.keep(object); }
  ObjectRef(const ObjectRef& other) : tcl_(other.tcl_), object_(other.object_) {
    if (object_) tcl_->keep(object_);
  }
  ObjectRef(ObjectRef&& other) noexcept
      : tcl_(other.tcl_), object_(std::exchange(other.object_, nullptr)) {}
  ObjectRef& operator=(ObjectRef other) noexcept {
    std::swap(tcl_, other.tcl_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~ObjectRef() {
    if (object_) tcl_->release(object_);
  }
  operator Object*() const { return object_; }

 private:
  std::optional<Tcl> tcl_;
  Object* object_ = nullptr;
};

inline void expect(bool is_right, const char* usage) {
  if (!is_right) throw WrongArgs{usage};
}

}  // namespace redouble::tcl

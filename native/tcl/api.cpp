// Calls Tcl through its stubs, and turns exceptions into Tcl's errors.
#include "tcl/api.hpp"

#include <memory>
#include <vector>

namespace redouble::tcl {
namespace {

constexpr int eval_global = 0x20000, cancel_unwind = 0x100000, global_only = 1;

struct Stubs {
  int magic;
  const void* hooks;
};

// The start of every Tcl_Interp.
struct InterpHead {
  char* result;
  void (*free_result)(char*);
  int error_line;
  const Stubs* stubs;
};

// The start of a Tcl_CmdInfo, with room for the rest.
struct CommandInfo {
  int is_native;
  int (*procedure)(void*, Interp*, int, Object* const*);
  void* data;
  void* rest[16];
};

void check(int code) {
  if (code != static_cast<int>(Code::ok)) throw PendingError{};
}

}  // namespace

struct Tcl::Definition {
  Tcl tcl;
  Command command;
  std::string role;
};

Tcl::Tcl(std::uintptr_t interp)
    : interp_(reinterpret_cast<Interp*>(interp)),
      functions_(
          reinterpret_cast<const Function*>(reinterpret_cast<InterpHead*>(interp)->stubs + 1)) {}

Words Tcl::elements(Object* list) const {
  int count = 0;
  Object** first = nullptr;
  check(call<Slot::get_elements, int>(interp_, list, &count, &first));
  return {first, static_cast<std::size_t>(count)};
}

std::optional<i64> Tcl::integer_if_any(Object* object) const {
  i64 number = 0;
  if (call<Slot::get_wide, int>(static_cast<Interp*>(nullptr), object, &number)) return {};
  return number;
}

i64 Tcl::integer(Object* object) const {
  i64 number = 0;
  check(call<Slot::get_wide, int>(interp_, object, &number));
  return number;
}

double Tcl::real(Object* object) const {
  double number = 0;
  check(call<Slot::get_double, int>(interp_, object, &number));
  return number;
}

bool Tcl::truth(Object* object) const {
  int truth = 0;
  check(call<Slot::get_boolean, int>(interp_, object, &truth));
  return truth != 0;
}

Object* Tcl::of_text(std::string_view text) const {
  return call<Slot::new_string, Object*>(text.data(), static_cast<Size>(text.size()));
}

Object* Tcl::of_list(Words elements) const {
  return call<Slot::new_list, Object*>(static_cast<Size>(elements.size()), elements.data());
}

Code Tcl::run(Object* script) const {
  return static_cast<Code>(call<Slot::eval_object, int>(interp_, script, eval_global));
}

bool Tcl::holds(Object* expression) const {
  int truth = 0;
  check(call<Slot::expr_boolean, int>(interp_, expression, &truth));
  return truth != 0;
}

Object* Tcl::invoke(std::initializer_list<Object*> first, Words rest) const {
  std::vector<Object*> words(first);
  words.insert(words.end(), rest.begin(), rest.end());
  for (Object* word : words) keep(word);
  const int code = call<Slot::eval_words, int>(interp_, static_cast<Size>(words.size()),
                                               words.data(), eval_global);
  for (Object* word : words) release(word);
  check(code);
  return result();
}

Object* Tcl::global_if_any(Object* name) const {
  return call<Slot::get_variable, Object*>(interp_, name, static_cast<Object*>(nullptr),
                                           global_only);
}

void Tcl::note_error_in(std::string_view script_name) const {
  const std::string line = std::to_string(call<Slot::get_error_line, int>(interp_));
  call<Slot::append_error_info, void>(
      interp_, of_text("\n    (" + std::string(script_name) + " line " + line + ")"));
}

void Tcl::cancel() const {
  call<Slot::cancel, int>(interp_, static_cast<Object*>(nullptr), static_cast<void*>(nullptr),
                          cancel_unwind);
}

void Tcl::define(const std::string& name, Command command, std::string role) const {
  using Owner = std::shared_ptr<Definition>;
  void (*const discard)(void*) = [](void* owner) { delete static_cast<Owner*>(owner); };
  void* owner = new Owner(new Definition{*this, std::move(command), std::move(role)});
  if (!call<Slot::create_command, void*>(interp_, name.c_str(), &dispatch, owner, discard)) {
    discard(owner);
    throw CommandError("cannot create the command \"" + name + '"');
  }
}

std::string Tcl::role_of(const std::string& name) const {
  CommandInfo info{};
  if (!call<Slot::get_command_info, int>(interp_, name.c_str(), &info)) return "";
  if (info.procedure == &dispatch) {
    const std::string& role = (*static_cast<std::shared_ptr<Definition>*>(info.data))->role;
    if (!role.empty()) return role;
  }
  return "at " + std::to_string(reinterpret_cast<std::uintptr_t>(info.procedure)) + " " +
         std::to_string(reinterpret_cast<std::uintptr_t>(info.data));
}

std::uintptr_t Tcl::function_address(std::size_t slot) const {
  return reinterpret_cast<std::uintptr_t>(functions_[slot]);
}

// No exception may pass through Tcl's frames.
int Tcl::dispatch(void* definition, Interp*, int count, Object* const* words) {
  // A copy, since a command may be deleted while it runs.
  const auto self = *static_cast<std::shared_ptr<Definition>*>(definition);
  const Tcl& tcl = self->tcl;
  try {
    const Outcome outcome = self->command({words + 1, words + count});
    if (outcome.value) {
      tcl.call<Slot::set_result, void>(tcl.interp_, outcome.value);
    } else {
      tcl.call<Slot::reset_result, void>(tcl.interp_);
    }
    return static_cast<int>(outcome.code);
  } catch (const PendingError&) {
    return static_cast<int>(Code::error);
  } catch (const WrongArgs& wrong) {
    const std::string usage = *wrong.usage ? std::string(" ") + wrong.usage : "";
    return tcl.fail("wrong # args: should be \"" + std::string(tcl.text(words[0])) + usage + '"');
  } catch (const CommandError& error) {
    return tcl.fail(error.what());
  } catch (const std::bad_alloc&) {
    return tcl.fail("out of memory");
  }
}

int Tcl::fail(const std::string& message) const {
  call<Slot::reset_result, void>(interp_);
  call<Slot::set_result, void>(interp_, of_text(message));
  call<Slot::set_error_code, void>(interp_, of_text("REDOUBLE"));
  return static_cast<int>(Code::error);
}

}  // namespace redouble::tcl

// The commands of Deal's that a script runs on every deal. The rest are Tcl and Python.
#pragma once

#include <memory>

#include "tcl/api.hpp"
#include "tcl/deck.hpp"
#include "tcl/notation.hpp"

namespace redouble::tcl {

// What the commands share.
struct Session {
  explicit Session(std::uintptr_t interp) : tcl(interp), notation(tcl) {}

  // Takes a seat, or `hand` and a hand, from the front of the words.
  std::optional<Holdings> take_hand(Words& words);
  // Leaves a rare request to a procedure of that name in ::redouble.
  Object* delegate(std::string_view name, Words first, Words rest = {}) const;

  Tcl tcl;
  Notation notation;
  Deck deck;
};

using SharedSession = std::shared_ptr<Session>;

// Defines every command.
SharedSession start_session(std::uintptr_t interp);

void define_dealing(const SharedSession& session);
void define_evaluators(const SharedSession& session);
void define_hands(const SharedSession& session);
void define_holding(const SharedSession& session);
void define_stacking(const SharedSession& session);
void define_statistics(const SharedSession& session);
void define_string_boxes(const SharedSession& session);

}  // namespace redouble::tcl

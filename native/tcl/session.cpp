// Starts a session, and holds the helpers that its commands share.
#include "tcl/session.hpp"

namespace redouble::tcl {

std::optional<Holdings> Session::take_hand(Words& words) {
  if (words.empty()) return {};
  if (const auto seat = notation.seat_if_any(words[0])) {
    words = words.subspan(1);
    return holdings_in(deck.hands()[*seat]);
  }
  if (words.size() < 2 || tcl.text(words[0]) != "hand") return {};
  const Holdings hand = notation.hand(words[1]);
  words = words.subspan(2);
  return hand;
}

Object* Session::delegate(std::string_view name, Words first, Words rest) const {
  std::vector<Object*> words(first.begin(), first.end());
  words.insert(words.end(), rest.begin(), rest.end());
  return tcl.invoke({tcl.of_text("::redouble::" + std::string(name))}, words);
}

SharedSession start_session(std::uintptr_t interp) {
  const auto session = std::make_shared<Session>(interp);
  for (const auto define : {define_dealing, define_evaluators, define_hands, define_holding,
                            define_stacking, define_statistics, define_string_boxes}) {
    define(session);
  }
  return session;
}

}  // namespace redouble::tcl

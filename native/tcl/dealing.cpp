// The loop that deals until `main` accepts, and the commands that steer it.
#include <cmath>

#include "tcl/session.hpp"

namespace redouble::tcl {
namespace {

constexpr double tries_a_report = 1000;
// The random bits that fill a double, and that Tcl's srand takes.
constexpr int fraction_bits = 53, srand_bits = 31;

// Runs a script's reset, main and writer scripts over deal after deal.
class DealLoop {
 public:
  explicit DealLoop(SharedSession session)
      : s_(std::move(session)),
        tcl_(s_->tcl),
        deck_(s_->deck),
        main_name_(tcl_, tcl_.of_text("::redouble::main")) {}

  Object* resets() const {
    const std::vector<Object*> scripts(resets_.begin(), resets_.end());
    return tcl_.of_list(scripts);
  }
  void add_reset(Object* script) { resets_.emplace_back(tcl_, script); }

  // As Deal tells of the input's end.
  Outcome ended() const { return {tcl_.of_text("exit"), Code::returned}; }

  // False at the end of the input.
  bool deal(bool for_main) {
    if (!run_resets()) return false;
    // A script that is still waiting to run at the next deal may be counting them all.
    if (for_main && resets_.empty() && !deck_.patience) {
      if (take(deck_.survivors, "more_survivors")) return true;
    }
    if (deck_.input == Input::shuffles) {
      deck_.deal();
    } else if (!take(deck_.given, "more_deals")) {
      return false;
    }
    if (is_verbose_ && std::fmod(deck_.tries, tries_a_report) == 0) {
      s_->delegate("report_tries", {{tcl_.of_real(deck_.tries)}});
    }
    return true;
  }

  // Deals until `main` returns a positive integer. With no `main`, any deal will do.
  bool find() {
    while (true) {
      const bool has_main = tcl_.global_if_any(main_name_);
      if (!deal(has_main)) return false;
      Object* main = tcl_.global_if_any(main_name_);
      if (!main) return true;
      const Code code = run(main, "main");
      if (code == Code::returned && tcl_.integer_if_any(tcl_.result()).value_or(0) > 0) return true;
      if (deck_.patience) --deck_.patience;
    }
  }

  Code run(Object* script, const char* name) const {
    const ObjectRef while_it_runs(tcl_, script);
    const Code code = tcl_.run(script);
    if (code != Code::error) return code;
    tcl_.note_error_in(name);
    throw PendingError{};
  }

  void write_deals(i64 count, Object* writer, bool is_verbose) {
    is_verbose_ = is_verbose;
    for (i64 found = 0; found < count && find();) {
      if (run(writer, "writer") == Code::returned || tcl_.text(tcl_.result()) == "exit") return;
      ++found;
      if (is_verbose) {
        s_->delegate("report_found", {{tcl_.of_integer(found), tcl_.of_real(deck_.tries)}});
      }
    }
  }

 private:
  // Each runs once, the latest first.
  bool run_resets() {
    for (auto due = std::exchange(resets_, {}); !due.empty(); due.pop_back()) {
      if (run(due.back(), "reset") == Code::returned) return false;
    }
    return true;
  }

  bool take(DealQueue& queue, const char* refill) {
    if (deck_.take(queue)) return true;
    s_->delegate(refill, {});
    return deck_.take(queue);
  }

  SharedSession s_;
  const Tcl& tcl_;
  Deck& deck_;
  ObjectRef main_name_;
  std::vector<ObjectRef> resets_;
  bool is_verbose_ = false;
};

// `accept` has the verdict true, and `reject` false. If it does not return, it gives the other.
Outcome decide(const Session& s, bool verdict, Words words) {
  bool returns = true;
  if (!words.empty()) {
    const std::string_view how = s.tcl.text(words[0]);
    const bool is_if = how == "if";
    expect(is_if || how == "unless", "?if|unless expression ...?");
    bool any_holds = false;
    for (Object* test : words.subspan(1)) {
      if ((any_holds = s.tcl.holds(test))) break;
    }
    returns = any_holds == is_if;
  }
  return {s.notation.of_integer(returns == verdict), returns ? Code::returned : Code::ok};
}

Object* random_number(Session& s, Words words) {
  expect(words.size() <= 1, "?limit?");
  Random& random = s.deck.numbers;
  if (words.empty()) {
    const u64 bits = random.word() >> (64 - fraction_bits);
    return s.tcl.of_real(std::ldexp(static_cast<double>(bits), -fraction_bits));
  }
  const i64 limit = s.tcl.integer(words[0]);
  if (limit <= 0)
    throw CommandError("rand's limit must be positive, not " + s.tcl.quoted(words[0]));
  return s.notation.of_integer(static_cast<i64>(random.below(static_cast<u64>(limit))));
}

Object* seed(Session& s, Words words) {
  expect(words.size() == 1, "number");
  const ObjectRef plain(s.tcl, s.delegate("plain_seed", words));
  s.deck.seed(s.tcl.text(plain));
  const i64 for_expr = static_cast<i64>(s.deck.numbers.word() >> (64 - srand_bits));
  s.tcl.invoke({s.tcl.of_text("::tcl::mathfunc::srand"), s.tcl.of_integer(for_expr)});
  return nullptr;
}

}  // namespace

void define_dealing(const SharedSession& s) {
  const Tcl& tcl = s->tcl;
  const auto loop = std::make_shared<DealLoop>(s);
  tcl.define("accept", [s](Words words) { return decide(*s, true, words); }, "verdict 1");
  tcl.define("reject", [s](Words words) { return decide(*s, false, words); }, "verdict 0");
  tcl.define("rand", [s](Words words) { return random_number(*s, words); });
  for (const char* name : {"seed_deal", "::redouble::seed"}) {
    tcl.define(name, [s](Words words) { return seed(*s, words); });
  }
  tcl.define("rotatedeal", [s](Words words) {
    expect(words.size() == 1, "places");
    s->deck.rotate(static_cast<u32>(s->tcl.integer(words[0]) & 3));
    return nullptr;
  });
  tcl.define("deal_reset_cmds", [loop](Words scripts) {
    for (Object* script : scripts) loop->add_reset(script);
    return nullptr;
  });
  tcl.define("deal_deck", [loop](Words) { return loop->deal(false) ? Outcome{} : loop->ended(); });
  tcl.define("deal_loop", [s, loop](Words words) -> Outcome {
    expect(words.size() == 1, "writer");
    if (!loop->find()) return loop->ended();
    const Code code = loop->run(words[0], "writer");
    return {s->tcl.result(), code};
  });
  tcl.define("::redouble::pending_resets", [loop](Words) { return loop->resets(); });
  tcl.define("::redouble::write_deals", [s, loop](Words words) {
    expect(words.size() == 3, "count writer verbose");
    loop->write_deals(s->tcl.integer(words[0]), words[1], s->tcl.truth(words[2]));
    return nullptr;
  });
}

}  // namespace redouble::tcl

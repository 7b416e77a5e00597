// Lines of play, which share their common parts.
#pragma once

#include <span>

#include "single_dummy/play_state.hpp"

namespace redouble::single_dummy {

// What declarer does from one scene on. It never changes once it is made.
using Step = u32;
constexpr Step giving_up = 0;
// The tricks are in, or `card_to_cash` takes them.
constexpr Step cashing_out = 1;

// `event` is the place of declarer's one card, or of the top of a group from which a defender
// plays, or the seat that wins the trick.
struct Branch {
  u32 event;
  Step next;
};

class Lines {
 public:
  Step add(std::span<const Branch> branches);
  Step after(Step step, u32 event) const;
  // At declarer's turn. 0 if the step has none.
  Card card(Step step) const;

  // The layouts on which no defence beats the line.
  Layouts won(const Scene& scene, Step step, const Layouts& layouts);
  // For a step between tricks. `won` are some of `tried`.
  void note(Step step, const Layouts& tried, const Layouts& won);
  u64 weight_known_won(Step step, const Layouts& layouts) const;

  // About how many it holds, reckoned alike on every machine.
  u64 bytes() const {
    return 8 * (nodes_.size() + branches_.size() + verdict_count_) + 40 * verdicts_.size();
  }

  // Layouts taken through a step.
  u64 work = 0;

 private:
  // There are millions, and few have verdicts. Its branches start where the last node's end.
  struct Node {
    u32 branches_end, verdicts_place;
  };

  std::span<const Branch> branches_of(Step step) const;
  const std::vector<u64>& verdicts_of(Step step) const {
    return verdicts_[nodes_[step].verdicts_place];
  }
  Layouts walk(const Scene& scene, Step step, const Layouts& layouts);

  std::vector<Node> nodes_{2};
  std::vector<Branch> branches_;
  // West's cards times two, plus one if the line wins; in order. The first list stays empty.
  std::vector<std::vector<u64>> verdicts_{1};
  u64 verdict_count_ = 0;
};

}  // namespace redouble::single_dummy

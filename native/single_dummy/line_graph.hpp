// Lines of play, which share their common parts.
#pragma once

#include <span>

#include "single_dummy/play_state.hpp"

namespace redouble::single_dummy {

// What declarer does from one state on. It never changes once it is made.
using LineId = u32;
constexpr LineId giving_up = 0;
// The tricks are in, or `card_to_cash` takes them.
constexpr LineId cashing_out = 1;

// `event` is the place of declarer's one card, or of the top of a group from which a defender
// plays, or the seat that wins the trick.
struct Branch {
  u32 event;
  LineId next;
};

// Holds every line found, and the layouts that each is known to win or lose.
class LineGraph {
 public:
  LineId add(std::span<const Branch> branches);
  LineId after(LineId line, u32 event) const;
  // At declarer's turn. 0 if the line has none.
  Card card(LineId line) const;

  // The layouts on which no defence beats the line.
  Layouts won(const PlayState& state, LineId line, const Layouts& layouts);
  // For a line between tricks. `won` are some of `tried`.
  void record(LineId line, const Layouts& tried, const Layouts& won);
  u64 weight_known_won(LineId line, const Layouts& layouts) const;

  // About how many it holds, reckoned alike on every machine.
  u64 bytes() const {
    constexpr u64 item_bytes = 8, list_bytes = 40;
    return item_bytes * (nodes_.size() + branches_.size() + verdict_count_) +
           list_bytes * verdicts_.size();
  }

  // Layouts taken through a node.
  u64 work = 0;

 private:
  // There are millions, and few have verdicts. Its branches start where the last node's end.
  struct Node {
    u32 branches_end, verdicts_place;
  };

  std::span<const Branch> branches_of(LineId line) const;
  const std::vector<u64>& verdicts_of(LineId line) const {
    return verdicts_[nodes_[line].verdicts_place];
  }
  Layouts walk(const PlayState& state, LineId line, const Layouts& layouts);

  std::vector<Node> nodes_{cashing_out + 1};
  std::vector<Branch> branches_;
  // West's cards times two, plus one if the line wins; in order. The first list stays empty.
  std::vector<std::vector<u64>> verdicts_{1};
  u64 verdict_count_ = 0;
};

}  // namespace redouble::single_dummy

// Solves a suit combination against defenders who see every card and know declarer's line.
#pragma once

#include <unordered_map>

#include "suit/choices.hpp"
#include "suit/position.hpp"

namespace redouble::suit {

// A line's tricks in each layout of a position.
using Tricks = std::vector<u8>;

// One way for the defenders to play to a round, with the layouts in which they can.
struct Defence {
  Cards second, fourth;
  // Each layout's number before the round, and after it.
  std::vector<std::pair<u8, u8>> layouts;
};

class Solver {
 public:
  Solver(const Position& start, Poll poll);

  const Position& start() const { return start_; }
  const Groups& groups() const { return groups_; }

  // Up to `most` of the lines that are worth most, if that is more than `to_beat`. `gains` has, for
  // each layout in turn, the worth of the first trick, the second, and so on. A trick that is worth
  // nothing counts as lost.
  std::vector<Tricks> best(std::span<const i64> gains, i64 to_beat, std::size_t most) const;

  // The most that any line takes in each layout.
  Tricks ceiling() const;

  // The results of the lines that no other dominates, in a position after the first round.
  const std::vector<Tricks>& front(const Position& position);

  // Those with the same second card stand together, from the lowest up, and showing out is last.
  const std::vector<Defence>& defences(const Position& position, u32 leader);

 private:
  u64 key(const Position& position) const;
  Choice leads(const Position& position);
  Option after_third(const Position& position, Cards lead, Cards third,
                     std::span<const Defence> defences);

  Position start_;
  Groups groups_;
  Poll poll_;
  std::unordered_map<u64, std::vector<Tricks>> fronts_;
  std::unordered_map<u64, std::vector<Defence>> defences_;
  // The first round's front can be huge, so it is searched for each goal instead.
  Choice first_round_;
};

// Calls `visit` with each run of defences that have the same second card.
template <class Visit>
void for_each_second(std::span<const Defence> defences, Visit visit) {
  while (!defences.empty()) {
    std::size_t count = 1;
    while (count < defences.size() && defences[count].second == defences[0].second) ++count;
    visit(defences.first(count));
    defences = defences.subspan(count);
  }
}

}  // namespace redouble::suit

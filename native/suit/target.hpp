// A line is found as its result: the tricks in each layout. This says which plays keep that result,
// so that the most natural of them can be put into words.
#pragma once

#include "suit/solver.hpp"

namespace redouble::suit {

class Target {
 public:
  // `deals` has the number of deals for one holding of West's, by its length. `goal` is the number
  // of tricks that the line puts first, or 0.
  Target(Solver& solver, Tricks tricks, std::vector<i64> deals, u32 goal);

  // For each card that second hand may play, the cards in third hand that keep the result. A void
  // in third hand is `no_card`. It is empty if the lead gives up the result.
  std::vector<std::pair<Cards, Cards>> thirds(const Position& position, Cards lead);
  static constexpr Cards no_card = holdings;

  // The deals that fit the position.
  i64 deals(const Position& position) const;
  // Those in which a wrong guess from here would fall short. With none, there is nothing to guess.
  i64 at_stake(const Position& position);

  // Whether it is enough to lead the top cards, in any order that does not crash them.
  bool is_kept_from_the_top(const Position& position);
  // Whether it is enough to take what is left as a new combination, whether that is played for the
  // goal or for the most tricks.
  bool is_kept_on_the_merits(const Position& position);

  // This target, raised to the best that can be had as well, if a defender has let declarer off by
  // at least `tricks` on average. `denied` has the cards that each defender has failed to win with,
  // and so probably lacks.
  Target raised(const Position& position, std::array<Cards, 2> denied, double tricks);

 private:
  struct Need {
    // What the position has still to give in one layout.
    u32 tricks;
    i64 deals;
    // Its number at the start.
    u32 layout;
  };
  std::vector<Need> needs(const Position& position) const;
  static bool meets(const Tricks& tricks, const std::vector<Need>& needs);
  // First for the goal, and then on average.
  static std::pair<i64, i64> worth(const Position& position, u32 goal, const Tricks& tricks,
                                   const std::vector<Need>& needs);
  bool is_kept(const Position& position);
  Cards keeping(const Position& position, Cards lead, std::span<const Defence> defences);

  Solver& solver_;
  Tricks tricks_;
  std::vector<i64> deals_;
  u32 goal_;
};

}  // namespace redouble::suit

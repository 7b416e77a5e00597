// The hands that fit one seat's calls: a fixed sequence, found only as far as it is needed.
#pragma once

#include "bidding/situation.hpp"

namespace redouble::bidding {

// One meaning of a call.
// A hand fits if one of `wanted` holds, and the first of `ranked` to hold is one of those.
struct Reading {
  std::vector<i32> wanted, ranked;
};

// A sample of the hands that a seat may hold, narrowed call by call.
class ShownHands {
 public:
  // Before any call: random hands, always the same.
  ShownHands();
  // After one more call. The first of the readings that some hand fits is taken; with none, the
  // call shows nothing.
  ShownHands(std::shared_ptr<ShownHands> before, std::shared_ptr<Situation> situation,
             std::vector<Reading> readings);

  // Up to `count`, and at least one.
  std::span<const Hand> first(std::size_t count);
  // The place of the reading taken, or their number.
  std::size_t reading();
  // Of a node that reads nothing but the hand.
  Summary summary(i32 node, Situation& asker);
  // Drops the hands that do not fit this call, or this and the earlier ones.
  void keep_fitting(std::vector<Hand>& hands, bool earlier_too);

 private:
  bool extend(std::size_t missing);
  bool take_from_before(std::size_t missing);
  bool random_walk();
  void keep_wanted(std::vector<Hand>& hands) const;
  void keep_unbeaten(std::vector<Hand>& hands) const;

  std::shared_ptr<ShownHands> before_;
  std::shared_ptr<Situation> situation_;
  std::vector<Reading> readings_;
  std::size_t reading_ = 0, taken_ = 0;
  std::vector<Hand> hands_, walkers_;
  Random random_;
  // Each side's system has a graph of its own.
  std::vector<std::pair<std::weak_ptr<const int>, Memo<u32, Summary>>> summaries_;
};

}  // namespace redouble::bidding

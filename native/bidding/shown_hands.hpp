// The hands that fit one seat's calls: a fixed sequence, found only as far as it is needed.
#pragma once

#include "bidding/situation.hpp"

namespace redouble::bidding {

// One meaning of a call.
// A hand fits if the one of `ranked` that it takes is among `wanted`.
struct Reading {
  std::vector<i32> wanted, ranked;
};

// A sample of the hands that a seat may hold, narrowed call by call.
class ShownHands {
 public:
  // Before any call: random hands, always the same.
  ShownHands();
  // After one more call. The first of the readings that some hand fits is taken; with none, the
  // call shows nothing. Statistics rest on at least `fewest` hands, if so many can be found.
  // With 0, they take no account of this call.
  ShownHands(std::shared_ptr<ShownHands> before, std::shared_ptr<Situation> situation,
             std::vector<Reading> readings, std::size_t fewest);

  // Up to `count`, and at least one.
  std::span<const Hand> first(std::size_t count);
  // The place of the reading taken, or their number.
  std::size_t reading();
  // Of a node that reads nothing but the hand.
  Summary summary(i32 node, Situation& asker);
  // Drops the hands that do not fit this call, or this and the earlier ones.
  void keep_fitting(std::vector<Hand>& hands, bool earlier_too);

 private:
  // A hand that has passed the cheap tests of this call and the earlier ones. The full test waits
  // until it is needed, since a later call's cheap tests drop most hands.
  struct Candidate {
    enum Verdict : u8 { untested, fits, fails };
    Hand hand;
    u32 place_before;
    Verdict verdict;
  };

  std::span<const Candidate> candidates(std::size_t count);
  std::span<const Hand> sample();
  bool extend(std::size_t missing);
  bool take_from_before(std::size_t missing);
  bool random_walk();
  void collect(std::size_t count);
  std::size_t fitting_among(std::size_t count);
  void test_run(std::size_t start, std::size_t count);
  void test(std::span<const u32> places);
  using Filter = void (ShownHands::*)(std::vector<Hand>&) const;
  void keep_by_all(Filter filter, std::vector<Hand>& hands) const;
  void keep_promising(std::vector<Hand>& hands) const;
  void keep_making(std::vector<Hand>& hands) const;

  std::shared_ptr<ShownHands> before_;
  std::shared_ptr<Situation> situation_;
  std::vector<Reading> readings_;
  std::size_t fewest_ = block_size, sample_size_ = 0;
  // `hands_` are those that fit among the first `collected_` candidates.
  std::size_t reading_ = 0, taken_ = 0, collected_ = 0, most_candidates_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<Hand> hands_, walkers_;
  Random random_;
  // Each side's system has a graph of its own.
  std::vector<std::pair<std::weak_ptr<const int>, Memo<u32, Summary>>> summaries_;
};

}  // namespace redouble::bidding

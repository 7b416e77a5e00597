// Plays a line out on layouts, with a declarer who cannot see them and defenders who can.
#pragma once

#include <unordered_map>

#include "single_dummy/double_dummy.hpp"
#include "single_dummy/layout_stream.hpp"

namespace redouble::single_dummy {

// Declarer's cards, where they are not left to Monte Carlo play. Cards are bit numbers.
struct Directions {
  // Played in order, each as soon as it can be, until the defenders give cause to think again.
  std::vector<u32> start;
  // By a course's key.
  std::unordered_map<u64, u32> cards;
  // A line of the exact search, from after the start's one card.
  std::optional<PlayLine> proven;
};

// What happened on one layout. The arrays are by card, from the line's start.
struct Playout {
  static constexpr u8 no_card = hand_bits;

  // The course's key, where declarer had a choice to make. Otherwise 0.
  std::array<u64, pack_size> keys;
  std::array<u8, pack_size> cards;
  // Declarer's tricks from the start on: double dummy, and in the end. For a contract, one fewer
  // than it needs stands for any failure, and the playout stops there.
  u8 ceiling, tricks;
  // How many cards were played before declarer could claim, or the playout stopped.
  u8 settled;
};

class Playouts {
 public:
  // Unless `wants_overtricks`, declarer plays for the tricks that `start` needs.
  Playouts(const Course& start, Prior prior, bool wants_overtricks, u64 seed,
           std::size_t memory_bytes, CodePath path, std::function<void()> check);

  u64 work() const { return solver_.work() + work_; }

  // For each of West's hands as dealt, against plain or deceptive defenders. Each stands for
  // `traffic` layouts, and a choice gets more thought the more layouts meet it.
  std::vector<Playout> play(std::span<const Hand> wests, std::span<const bool> are_deceptive,
                            const Directions& directions, u32 traffic);
  // For each of those hands: whether the contract makes double dummy.
  void makes(std::span<const Hand> wests, bool* verdicts) {
    solver_.makes(start_.view, wests, verdicts);
  }
  // Declarer's or dummy's card, after these cards from the start.
  u32 card(std::span<const u32> played, const Directions& directions);
  // The plausible cards there, most natural first.
  std::vector<u32> options(std::span<const u32> played) const;

 private:
  struct Progress;
  struct Trial;
  struct Choice {
    u32 bit, samples;
  };

  std::optional<u32> directed(Progress& progress, const Directions& directions, u64& key);
  u32 chosen(const Course& course, u32 meetings);
  Card monte_carlo(const Course& course, u32 samples);
  u32 defenders_card(const Trial& trial);
  int tricks_on(const PlayState& state, Cards wests, int guess);
  void advance(Trial& trial, u32 bit, const Directions& directions);

  Course start_;
  Prior prior_;
  bool wants_overtricks_;
  u64 seed_, work_ = 0;
  DoubleDummy solver_;
  // By counting key.
  std::unordered_map<u64, Choice> choices_;
};

}  // namespace redouble::single_dummy

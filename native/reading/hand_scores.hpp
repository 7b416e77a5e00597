// How likely an auction makes each hand, and a walk among deals that follows those chances.
// src/redouble/robot/reading describes the counts and their terms.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "common/bits.hpp"

namespace redouble::reading {

constexpr u32 count_number = 27, count_values = 64, kinds = 4;

// What is the same for every auction. A score is the logarithm of a likelihood.
class Scale {
 public:
  // `parts` are by suit, holding and count. For each difference between two scores, `odds` has the
  // ratio of their likelihoods, out of 2^32, and `sums` what the lower adds to the higher.
  Scale(std::span<const u8> parts, std::vector<u32> odds, std::vector<i32> sums);

 private:
  friend class HandScores;
  // Padded, so that one instruction adds them.
  using Counts = std::array<u8, 32>;
  std::vector<Counts> parts_;
  std::vector<u32> odds_;
  std::vector<i32> sums_;
};

// A score for one side's two hands together. `parts` are by suit and holding, and `scores` by their
// sum. The last score stands for any higher sum.
struct JointTerm {
  u32 side;
  std::vector<u16> parts;
  std::vector<i32> scores;
};

class HandScores {
 public:
  // `terms` are by seat, count, value and kind of hand.
  HandScores(std::shared_ptr<Scale> scale, std::span<const i32> terms,
             std::vector<JointTerm> joint);

  i32 score(std::span<const Hand, 4> deal) const;
  // Metropolis's walk: two hands exchange a card that is not `known`. The scores count for a share
  // that goes evenly from `first_share` to `last_share`, out of `whole_share`.
  void walk(std::span<Hand, 4> deal, Hand known, u32 steps, i32 first_share, i32 last_share,
            u64 seed) const;

  static constexpr i32 whole_share = 256;

 private:
  using Kinds = std::array<i32, kinds>;
  i32 sum(i32 one, i32 other) const;
  i32 score(u32 seat, Hand hand) const;
  i32 joint_score(std::span<const Hand, 4> deal) const;

  std::shared_ptr<Scale> scale_;
  std::vector<Kinds> terms_;
  std::vector<JointTerm> joint_;
};

}  // namespace redouble::reading

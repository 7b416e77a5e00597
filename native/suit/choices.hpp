// Declarer's choices in one round of a suit, and two ways to settle them: every line that no other
// dominates, or the one line that is worth most.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "common/platform.hpp"

namespace redouble::suit {

// The tricks that a line fails to take: a bit for each layout and each number of tricks. The
// defenders pick the worst branch for declarer in each layout, so branches combine by union.
struct Losses {
  // The most that a suit needs: 128 layouts of six tricks.
  static constexpr u32 capacity = 768;
  std::array<u64, capacity / 64> words{};

  void add(u32 first, u32 count) {
    if (count == 0) return;
    const u64 run = (u64{1} << count) - 1;
    words[first / 64] |= run << first % 64;
    if (first % 64 + count > 64) words[first / 64 + 1] |= run >> (64 - first % 64);
  }
  bool has(u32 bit) const { return words[bit / 64] >> bit % 64 & 1; }
  bool within(const Losses& other) const {
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (words[at] & ~other.words[at]) return false;
    }
    return true;
  }
  Losses& operator|=(const Losses& other) {
    for (std::size_t at = 0; at < words.size(); ++at) words[at] |= other.words[at];
    return *this;
  }
  Losses& operator&=(const Losses& other) {
    for (std::size_t at = 0; at < words.size(); ++at) words[at] &= other.words[at];
    return *this;
  }
  friend Losses operator|(Losses one, const Losses& other) { return one |= other; }
};

struct Option;
// Declarer takes one of the options.
using Choice = std::vector<Option>;

// What is lost for certain, and the choices that follow: one for each card that a defender may
// play.
struct Option {
  Losses lost;
  std::vector<Choice> then;

  // Adds a choice that the defenders can put declarer to.
  void face(Choice choice);
};

// Adds the option unless a finished one dominates it, and drops those that it dominates.
void offer(Choice& choice, Option option);

// Called now and then during long work, which it stops by throwing.
using Poll = std::function<void()>;

// The Pareto front: the results that no other result dominates, given what is lost already.
std::vector<Losses> front_of(const Choice& choice, const Losses& lost, const Poll& poll);

// Up to `most` of the results whose losses cost least, if that is less than `limit`. `costs` has
// one for each bit.
std::vector<Losses> cheapest(const Choice& choice, std::span<const i64> costs, i64 limit,
                             std::size_t most, const Poll& poll);

}  // namespace redouble::suit

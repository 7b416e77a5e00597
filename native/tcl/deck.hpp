// The deal that a Tcl script is looking at, and where the next one comes from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/bits.hpp"
#include "common/random.hpp"

namespace redouble::tcl {

// Deals that were made elsewhere, waiting for their turn.
struct DealQueue {
  std::vector<Deal> deals;
  // How many tries each stands for. Without them, one.
  std::vector<double> tries;
  // The stacked cards that they were dealt round.
  Deal stacked{};
  std::size_t taken = 0;

  bool is_empty() const { return taken == deals.size(); }
};

enum class Input { shuffles, sampler, list };

// Shuffles round the stacked cards, or takes deals that Python has queued.
class Deck {
 public:
  Deal stacked{};
  Input input = Input::shuffles;
  // The input's deals, and those of them that pass the tests lifted from `main`.
  DealQueue given, survivors;
  // The rejections that `main` may make before the survivors are asked for.
  u64 patience = 0;
  double tries = 0;
  Random shuffles{{1}}, numbers{{1}};
  // The latest seed, until whoever fills the queues has taken note of it.
  std::string new_seed;

  // Before the first deal, it is some deal with the stacked cards.
  const Deal& hands() {
    if (!has_dealt_ && !is_shown_for(stacked)) shuffle();
    return hands_;
  }
  void deal();
  // For a whole number in its plain form, of any size.
  void seed(std::string_view number);
  void drop_survivors();
  // False if it has none that fit the stacked cards.
  bool take(DealQueue& queue);
  void rotate(u32 places);

 private:
  void shuffle();
  bool is_shown_for(const Deal& cards) const;

  Deal hands_{};
  bool has_dealt_ = false;
};

}  // namespace redouble::tcl

// Answers questions about a position by a series of yes/no searches.
#pragma once

#include <utility>

#include "solver/position.hpp"
#include "solver/search.hpp"

namespace redouble::solver {

// The double-dummy solver, for one thread.
// Tricks are those of the side to play, from the current trick on. A negative guess is none.
class Solver {
 public:
  Solver(std::size_t memory_bytes, CodePath path, std::function<void()> check);

  u64 nodes() const { return state_.nodes; }
  std::size_t cache_bytes() const {
    return state_.large_endings.bytes() + state_.small_endings.bytes();
  }

  // Clamped to `low` and `high`.
  int tricks(const Position& position, int low, int high, int guess);
  // Every legal card's bit number and tricks, from the top spade down.
  std::vector<std::pair<u32, int>> card_values(const Position& position, int guess);
  std::array<int, 4> declarer_tricks(const Deal& hands, u32 trump);

 private:
  void prepare_tables(const Position& position);
  bool reaches(const Position& position, Card card, int tricks);
  int search_between(const Position& position, Card card, int low, int high, int guess);

  SearchState state_;
  CodePath path_;
  // What the tables were filled for.
  Deal table_hands_{};
  u32 table_trump_ = notrump;
};

}  // namespace redouble::solver

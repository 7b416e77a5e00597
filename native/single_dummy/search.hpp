// The single-dummy search: for the one line of play that loses the least weight of layouts.
//
// It is branch and bound over sets of layouts. `slack` is the loss that a line must stay under to
// be of use, and `guide` the best line known. It is also a limited discrepancy search, in which a
// discrepancy is called a detour.
#pragma once

#include <unordered_map>

#include "single_dummy/double_dummy.hpp"
#include "single_dummy/play_view.hpp"

namespace redouble::single_dummy {

// How wide and how long one search may be.
struct SearchLimits {
  // How often along any one course of play a card other than the first choice may be tried.
  int detours;
  // The least gain in weight that is worth a detour.
  u64 margin;
  // The search winds up when `work` reaches this, or after so many seconds.
  u64 work_limit;
  double seconds;
};

// Finds lines for one trump suit. What it has found serves its later searches.
class Planner {
 public:
  Planner(std::size_t memory_bytes, CodePath path, std::function<void()> check);

  // The same on every machine, and roughly in proportion to time.
  u64 work() const { return solver_.work() + work_ + graph_->work / layouts_per_work; }
  u64 nodes() const { return nodes_; }
  // Whether the last search ran out of work, time or memory, and whether it passed over any card.
  bool was_stopped() const { return is_stopped_; }
  bool was_narrow() const { return is_narrow_; }

  // For each of West's hands as dealt: whether declarer succeeds double dummy.
  void makes(const PlayView& view, std::span<const Hand> wests, bool* verdicts) {
    solver_.makes(view, wests, verdicts);
  }
  // A line that loses less than `slack`, and no more than `guide`, an earlier one from this view.
  std::optional<PlayLine> search(const PlayView& view, std::span<const Hand> wests,
                                 std::span<const u64> weights, u64 slack, const PlayLine* guide,
                                 const SearchLimits& limits);

 private:
  // The unit of work is a node of the double-dummy search.
  static constexpr u64 work_per_node = 2, layouts_per_work = 4;
  // Fixed estimates, so that memory runs out at the same node on every machine.
  static constexpr u64 state_entry_bytes = 160, search_entry_bytes = 80;
  static constexpr std::size_t lines_per_state = 6;

  // A line, the layouts that it wins, and the weight of the others.
  struct Result {
    LineId line;
    Layouts won;
    u64 loss;
  };
  // What is known of a state between tricks, whatever the layouts.
  struct StateEntry {
    bool can_cash = false;
    // The latest lines from here.
    std::array<LineId, lines_per_state> lines{};
  };
  // A search between tricks that need not be repeated.
  struct SearchEntry {
    const StateEntry* state;
    LineId line;
    int detours;
    u64 margin, slack;
    bool is_narrow;
  };
  struct StateHash {
    std::size_t operator()(const PlayState& state) const { return state.hash(); }
  };

  u64 double_dummy_loss(const PlayState& state, const Layouts& layouts, u64 limit, Layouts& rest);
  u64 bytes() const {
    return graph_->bytes() + state_entry_bytes * states_.size() +
           search_entry_bytes * searches_.size();
  }
  bool must_stop();
  Result follow(const PlayState& state, const Layouts& layouts, LineId line);

  // Each returns its best line if that loses less than `slack`, and otherwise any line.
  Result solve(const PlayState& state, const Layouts& layouts, u64 slack, int detours,
               LineId guide);
  Result start_trick(const PlayState& state, const Layouts& layouts, u64 slack, int detours,
                     LineId guide);
  Result declarer_turn(const PlayState& state, const Layouts& layouts, u64 slack, int detours,
                       LineId guide);
  Result defender_turn(const PlayState& state, const Layouts& layouts, u64 slack, int detours,
                       LineId guide);
  Result end_trick(const PlayState& state, const Layouts& layouts, u64 slack, int detours,
                   LineId guide);

  DoubleDummy solver_;
  std::shared_ptr<LineGraph> graph_ = std::make_shared<LineGraph>();
  std::unordered_map<PlayState, StateEntry, StateHash> states_;
  // By a hash of the state and its layouts. A clash could only cost a better line.
  std::unordered_map<u64, SearchEntry> searches_;
  SearchLimits limits_{};
  std::chrono::steady_clock::time_point start_;
  u64 work_ = 0, nodes_ = 0;
  bool is_stopped_ = false, is_narrow_ = false;
};

}  // namespace redouble::single_dummy

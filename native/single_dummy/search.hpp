// The search for the line that loses the least weight of layouts.
#pragma once

#include <unordered_map>

#include "single_dummy/play_view.hpp"
#include "solver/search.hpp"

namespace redouble::single_dummy {

struct Effort {
  // How often along any one course of play a card other than the first choice may be tried.
  int detours;
  // The least gain in weight that is worth a detour.
  u64 margin;
  // The search winds up when `work` reaches this, or after so many seconds.
  u64 work_limit;
  double seconds;
};

// For one trump suit. What it has found serves its later searches.
class Planner {
 public:
  Planner(std::size_t memory_bytes, CodePath path, std::function<void()> check);

  // The same on every machine, and roughly in proportion to time.
  u64 work() const { return solver_.nodes + work_ + lines_->work / 4; }
  u64 nodes() const { return nodes_; }
  // Whether the last search ran out of work, time or memory, and whether it passed over any card.
  bool was_stopped() const { return is_stopped_; }
  bool was_narrow() const { return is_narrow_; }

  // For each of West's hands as dealt: whether declarer succeeds double dummy.
  void makes(const View& view, std::span<const Hand> wests, bool* verdicts);
  // A line that loses less than `slack`, and no more than `guide`, an earlier one from this view.
  std::optional<Line> search(const View& view, std::span<const Hand> wests,
                             std::span<const u64> weights, u64 slack, const Line* guide,
                             const Effort& effort);

 private:
  struct Result {
    Step step;
    Layouts won;
    u64 loss;
  };
  struct Known {
    bool can_cash = false;
    // The latest lines from here.
    std::array<Step, 6> steps{};
  };
  // A search between tricks that need not be repeated.
  struct Attempt {
    const Known* scene;
    Step step;
    int detours;
    u64 margin, slack;
    bool is_narrow;
  };
  struct SceneHash {
    std::size_t operator()(const Scene& scene) const { return scene.hash(); }
  };

  bool makes(const Scene& scene, Cards wests);
  u64 sure_loss(const Scene& scene, const Layouts& layouts, u64 limit, Layouts& rest);
  u64 bytes() const { return lines_->bytes() + 160 * known_.size() + 80 * attempts_.size(); }
  bool must_stop();
  Result follow(const Scene& scene, const Layouts& layouts, Step step);

  // Each returns its best line if that loses less than `slack`, and otherwise any line.
  Result solve(const Scene& scene, const Layouts& layouts, u64 slack, int detours, Step guide);
  Result start_trick(const Scene& scene, const Layouts& layouts, u64 slack, int detours,
                     Step guide);
  Result choose(const Scene& scene, const Layouts& layouts, u64 slack, int detours, Step guide);
  Result defend(const Scene& scene, const Layouts& layouts, u64 slack, int detours, Step guide);
  Result end_trick(const Scene& scene, const Layouts& layouts, u64 slack, int detours, Step guide);

  solver::SearchState solver_;
  CodePath path_;
  std::shared_ptr<Lines> lines_ = std::make_shared<Lines>();
  std::unordered_map<Scene, Known, SceneHash> known_;
  // By a hash of the scene and its layouts. A clash could only cost a better line.
  std::unordered_map<u64, Attempt> attempts_;
  Effort effort_{};
  std::chrono::steady_clock::time_point start_;
  u64 work_ = 0, nodes_ = 0;
  bool is_stopped_ = false, is_narrow_ = false;
};

}  // namespace redouble::single_dummy

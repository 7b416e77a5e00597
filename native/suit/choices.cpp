#include "suit/choices.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace redouble::suit {

void Option::face(Choice choice) {
  Losses certain = choice.front().lost;
  for (const Option& option : choice) certain &= option.lost;
  lost |= certain;
  if (choice.size() > 1) {
    then.push_back(std::move(choice));
  } else {
    std::ranges::move(choice.front().then, std::back_inserter(then));
  }
}

void offer(Choice& choice, Option option) {
  const auto dominates = [](const Option& one, const Option& other) {
    return one.then.empty() && one.lost.within(other.lost);
  };
  if (std::ranges::any_of(choice, [&](const Option& old) { return dominates(old, option); }))
    return;
  std::erase_if(choice, [&](const Option& old) { return dominates(option, old); });
  choice.push_back(std::move(option));
}

namespace {

bool is_dominated(const Losses& result, const std::vector<Losses>& front) {
  return std::ranges::any_of(front, [&](const Losses& old) { return old.within(result); });
}

void add_to(std::vector<Losses>& front, const Losses& result) {
  if (is_dominated(result, front)) return;
  std::erase_if(front, [&](const Losses& old) { return result.within(old); });
  front.push_back(result);
}

// Calls `visit` with each bit that is in `losses` but not in `known`.
template <class Visit>
void for_each_new(const Losses& losses, const Losses& known, Visit visit) {
  for (std::size_t at = 0; at < losses.words.size(); ++at) {
    for (u64 word = losses.words[at] & ~known.words[at]; word; word &= word - 1) {
      visit(64 * at + static_cast<std::size_t>(std::countr_zero(word)));
    }
  }
}

// Settles one choice at a time, and gives up where a lower bound on the cost reaches the best.
class BranchAndBound {
 public:
  BranchAndBound(std::span<const i64> costs, i64 limit, std::size_t most, const Poll& poll)
      : costs_(costs), limit_(limit), most_(most), poll_(poll) {}

  std::vector<Losses> run(const Choice& choice) {
    Node root;
    for (u32 bit = 0; bit < costs_.size(); ++bit) root.lost.add(bit, costs_[bit] == 0);
    root.open.push_back(opened(choice));
    search(std::move(root));
    return best_;
  }

 private:
  struct Candidate {
    const Option* option;
    // At least this much more is lost by taking it.
    i64 extra;
  };
  using Open = std::vector<Candidate>;
  struct Node {
    Losses lost;
    i64 cost = 0;
    std::vector<Open> open;
  };

  static Open opened(const Choice& choice) {
    Open open;
    for (const Option& option : choice) open.push_back({&option, 0});
    return open;
  }

  i64 cost_beyond(const Losses& losses, const Losses& known) const {
    i64 sum = 0;
    for_each_new(losses, known, [&](std::size_t bit) { sum += costs_[bit]; });
    return sum;
  }

  // A lower bound: what the option loses for certain, and the dearest of the choices that follow.
  i64 least_extra(const Option& option, const Losses& known) const {
    const i64 certain = cost_beyond(option.lost, known);
    if (option.then.empty()) return certain;
    const Losses lost = known | option.lost;
    i64 dearest = 0;
    for (const Choice& choice : option.then) {
      i64 least = std::numeric_limits<i64>::max();
      for (const Option& next : choice) {
        least = std::min(least, least_extra(next, lost));
        if (least <= dearest) break;
      }
      dearest = std::max(dearest, least);
    }
    return certain + dearest;
  }

  void lose(Node& node, const Losses& losses) const {
    node.cost += cost_beyond(losses, node.lost);
    node.lost |= losses;
  }

  void take(Node& node, const Option& option) const {
    lose(node, option.lost);
    for (const Choice& choice : option.then) node.open.push_back(opened(choice));
  }

  // Drops the options that cost too much, and takes those that are forced or free. False if some
  // choice has none left.
  bool narrow(Node& node) const {
    for (i64 before = -1; before != node.cost;) {
      before = node.cost;
      for (std::size_t at = 0; at < node.open.size(); ++at) {
        Open& open = node.open[at];
        for (Candidate& each : open) each.extra = least_extra(*each.option, node.lost);
        std::erase_if(open,
                      [&](const Candidate& each) { return node.cost + each.extra >= limit_; });
        if (open.empty()) return false;
        const auto free = std::ranges::find_if(
            open, [](const Candidate& each) { return !each.extra && each.option->then.empty(); });
        if (free != open.end() || open.size() == 1) {
          const Option& option = *(free != open.end() ? *free : open.front()).option;
          open.clear();
          take(node, option);
        } else {
          Losses certain = open.front().option->lost;
          for (const Candidate& each : open) certain &= each.option->lost;
          lose(node, certain);
        }
      }
      std::erase_if(node.open, [](const Open& open) { return open.empty(); });
    }
    return true;
  }

  // Shares out each bit's cost among the choices, so that their least costs can be added.
  bool is_hopeless(const Node& node) const {
    std::vector<i64> unspent(costs_.begin(), costs_.end()), share(costs_.size());
    i64 bound = node.cost;
    for (const Open& open : node.open) {
      i64 least = std::numeric_limits<i64>::max();
      for (const Candidate& each : open) {
        i64 sum = 0;
        for_each_new(each.option->lost, node.lost, [&](std::size_t bit) { sum += unspent[bit]; });
        if ((least = std::min(least, sum)) == 0) break;
      }
      if (least == 0) continue;
      if ((bound += least) >= limit_) return true;
      std::ranges::fill(share, 0);
      for (const Candidate& each : open) {
        i64 owed = least;
        for_each_new(each.option->lost, node.lost, [&](std::size_t bit) { owed -= share[bit]; });
        if (owed <= 0) continue;
        for_each_new(each.option->lost, node.lost, [&](std::size_t bit) {
          const i64 paid = std::min(owed, unspent[bit]);
          share[bit] += paid;
          unspent[bit] -= paid;
          owed -= paid;
        });
      }
    }
    return false;
  }

  void search(Node node) {
    if (++nodes_ % 1024 == 0) poll_();
    if (!narrow(node) || is_dominated(node.lost, best_)) return;
    if (node.open.empty()) {
      if (!best_.empty() && node.cost < least_cost_) best_.clear();
      best_.push_back(node.lost);
      least_cost_ = node.cost;
      // Ties stay within the limit until there are enough.
      limit_ = node.cost + (best_.size() < most_);
      return;
    }
    // The choice that must cost most comes first, since it tightens the bound most.
    for (Open& open : node.open) std::ranges::stable_sort(open, {}, &Candidate::extra);
    std::ranges::stable_sort(node.open, std::greater{},
                             [](const Open& open) { return open[0].extra + open[1].extra; });
    if (is_hopeless(node)) return;
    const Open branches = std::move(node.open.front());
    node.open.erase(node.open.begin());
    std::vector<Losses> tried;
    for (const auto& [option, extra] : branches) {
      if (node.cost + extra >= limit_) break;
      if (is_dominated(node.lost | option->lost, tried)) continue;
      if (option->then.empty()) tried.push_back(option->lost);
      Node next = node;
      take(next, *option);
      search(std::move(next));
    }
  }

  std::span<const i64> costs_;
  i64 limit_;
  std::size_t most_;
  const Poll& poll_;
  std::vector<Losses> best_;
  i64 least_cost_ = 0;
  u64 nodes_ = 0;
};

}  // namespace

std::vector<Losses> front_of(const Choice& choice, const Losses& lost, const Poll& poll) {
  std::vector<Losses> front;
  for (const Option& option : choice) {
    // What is lost anyway is passed down, where it makes most results equal.
    const Losses certain = lost | option.lost;
    if (is_dominated(certain, front)) continue;
    std::vector<Losses> results{certain};
    for (const Choice& next : option.then) {
      const std::vector<Losses> branch = front_of(next, certain, poll);
      if (results.size() * branch.size() > 4096) poll();
      std::vector<Losses> joined;
      for (const Losses& result : results) {
        if (is_dominated(result, branch)) {
          add_to(joined, result);
        } else if (!is_dominated(result, front)) {
          for (const Losses& other : branch) add_to(joined, result | other);
        }
      }
      results = std::move(joined);
    }
    for (const Losses& result : results) add_to(front, result);
  }
  return front;
}

std::vector<Losses> cheapest(const Choice& choice, std::span<const i64> costs, i64 limit,
                             std::size_t most, const Poll& poll) {
  return BranchAndBound(costs, limit, most, poll).run(choice);
}

}  // namespace redouble::suit

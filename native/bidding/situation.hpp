// One point of an auction, at which conditions are tested on hands.
#pragma once

#include <memory>
#include <utility>

#include "bidding/rule_graph.hpp"

namespace redouble::bidding {

class ShownHands;

// A small hash table in one array. The standard one spends its time allocating.
// No key may have all its bits set.
template <class Key, class Value>
class Memo {
 public:
  const Value* find(Key key) const {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slots_[place_of(key)];
    return slot.key == key ? &slot.value : nullptr;
  }

  void add(Key key, const Value& value) {
    if (2 * ++count_ > slots_.size()) grow();
    slots_[place_of(key)] = {key, value};
  }

 private:
  static constexpr Key empty = ~Key{0};
  static constexpr std::size_t first_size = 128, growth = 4, hash_shift = 40;
  struct Slot {
    Key key = empty;
    Value value{};
  };

  std::size_t place_of(Key key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = static_cast<std::size_t>(hashed(key) >> hash_shift) & mask;
    while (slots_[place].key != key && slots_[place].key != empty) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    const std::size_t size = slots_.empty() ? first_size : growth * slots_.size();
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.key != empty) slots_[place_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

// Evaluates the graph's nodes, given the facts of the auction and what each seat has shown.
class Situation {
 public:
  // `shown` starts with the seat whose turn it is, and goes clockwise.
  Situation(std::shared_ptr<RuleGraph> graph, std::vector<i32> facts,
            std::array<std::shared_ptr<ShownHands>, 4> shown);

  // Of a node that does not read the hand.
  i32 value(i32 node);
  void values(i32 node, std::span<const Hand> hands, i32* out);
  std::vector<i32> values_for(Hand hand, std::span<const i32> nodes);
  // For each hand, the place of the first condition that holds, or else their number.
  // A judged one yields to the later judged one that is worth most, if that is worth more. If that
  // is a pass, the conditions between them get their turn.
  void first_true(std::span<const i32> conditions, std::span<const Hand> hands, i32* out);

  // Drops the hands that fail, one test of an `and` after another. It skips those with a network.
  void keep_promising(i32 condition, std::vector<Hand>& hands);

  // A network's first layer, with all the inputs that do not read the hand.
  network::Sums first_sums(const Node& node);

  RuleGraph& graph() const { return *graph_; }

 private:
  i32 computed(const Node& node);
  i32 statistic(const Node& node);

  std::shared_ptr<RuleGraph> graph_;
  std::vector<i32> facts_;
  std::array<std::shared_ptr<ShownHands>, 4> shown_;
  Memo<u32, i32> known_;
  std::vector<std::pair<i32, network::Sums>> sums_;
};

}  // namespace redouble::bidding

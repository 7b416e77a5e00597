// The conditions of a bidding system's rules, as one graph that grows as rules are needed.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "bidding/kernels.hpp"

namespace redouble::bidding {

// Where a node's value comes from. All but `hand` are the same for every hand.
enum class Origin : i32 {
  hand,     // an operation that reads the hand
  auction,  // an operation that does not
  fact,     // a: its place among the situation's facts
  // Over the hands that fit a seat's calls. a: the value, b: seats clockwise from the bidder
  least,
  most,
  mean,      // in hundredths
  variance,  // likewise
};

// One operation. Its operands are other nodes, or as `Opcode` and `Origin` say.
struct Node {
  Origin origin;
  Opcode opcode;
  i32 a, b, c;
  u32 depth;
  bool is_learnt = false;  // whether it needs a network
  // For a judged rule's condition: the node that says what its call is worth.
  i32 worth = -1;
};

// A network's inputs, each a node with its row of weights. The first is among `of_hand`.
struct Network {
  struct Input {
    i32 node;
    const i32* weights;
  };
  std::vector<Input> of_hand, of_auction;
  const i32* biases;
};

constexpr u32 max_depth = 400;

// Values that one evaluation has found, by node. Raising `stamp` forgets them.
struct Scratch {
  struct Values {
    const i32* row = nullptr;
    u32 trues = 0;
  };
  struct Entry {
    u64 stamp = 0;
    Values values;
    // Networks are dear, so a node that needs one is right only for the hands that have asked.
    Lanes done;
  };
  struct alignas(cache_line) Row {
    std::array<i32, block_size> values;
  };

  i32* new_row() {
    if (rows_used == rows.size()) rows.push_back(std::make_unique<Row>());
    return rows[rows_used++]->values.data();
  }

  std::vector<Entry> entries;
  std::vector<std::unique_ptr<Row>> rows;
  std::size_t rows_used = 0;
  u64 stamp = 0;
};

// Holds the nodes, numbered as they are added. A wrong operand or table throws.
class RuleGraph {
 public:
  explicit RuleGraph(CodePath path) : kernels(kernels_for(path)) {}
  RuleGraph(const RuleGraph&) = delete;

  i32 add_table(std::span<const i32> entries);
  // The operands are as in `Opcode`, with nodes for registers and with the seat ignored.
  i32 add_operation(Opcode opcode, i32 a, i32 b, i32 c);
  i32 add_network(std::span<const i32> inputs, i32 weights);
  // The same condition, for a judged rule. Its worth is a network, or for a pass a constant.
  i32 add_judged(i32 condition, i32 worth);
  i32 add_fact(i32 place);
  i32 add_statistic(Origin origin, i32 value, i32 seat);

  const Node& operator[](i32 node) const { return nodes_[static_cast<u32>(node)]; }
  const Node& checked(i32 node) const;
  const std::vector<i32>& table(i32 index) const { return tables_[static_cast<u32>(index)]; }
  const Network& network(const Node& node) const { return networks_[static_cast<u32>(node.a)]; }

  // Evaluations nest, since a statistic needs other hands tested first.
  Scratch& borrow_scratch();
  void return_scratch() { --scratch_in_use_; }

  const Kernels& kernels;
  // For those who remember values by node. Unlike an address, it never passes to another graph.
  const std::shared_ptr<const int> identity = std::make_shared<int>();

 private:
  i32 add(const Node& node);

  std::vector<Node> nodes_;
  std::vector<std::vector<i32>> tables_;
  std::vector<Network> networks_;
  std::deque<Scratch> scratch_;
  std::size_t scratch_in_use_ = 0;
};

}  // namespace redouble::bidding

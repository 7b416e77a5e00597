// Checks each node as it is added, so that evaluation need not.
#include "bidding/rule_graph.hpp"

namespace redouble::bidding {
namespace {

u32 operand_count(Opcode opcode) {
  if (opcode <= Opcode::shape_code) return 0;
  if (opcode == Opcode::select) return 3;
  return opcode <= Opcode::logical_not ? 1 : 2;
}

}  // namespace

i32 RuleGraph::add_table(std::span<const i32> entries) {
  require(!entries.empty(), "an empty table");
  tables_.emplace_back(entries.begin(), entries.end());
  return static_cast<i32>(tables_.size() - 1);
}

i32 RuleGraph::add_operation(Opcode opcode, i32 a, i32 b, i32 c) {
  require(opcode != Opcode::random && opcode != Opcode::add_holding && opcode != Opcode::network,
          "not for rules");
  const bool reads_holding = opcode == Opcode::holding || opcode == Opcode::hand_total;
  if (reads_holding || opcode == Opcode::lookup) {
    require(static_cast<u32>(c) < tables_.size(), "no such table");
    require(!reads_holding || (table(c).size() == holdings && b >= 0 && b < 4), "not a holding");
  }
  Node node{Origin::auction, opcode, a, b, c, 1};
  if (reads_holding || opcode == Opcode::shape_code) node.origin = Origin::hand;
  const std::array<i32, 3> operands{a, b, c};
  for (u32 place = 0; place < operand_count(opcode); ++place) {
    const Node& operand = checked(operands[place]);
    if (operand.origin == Origin::hand) node.origin = Origin::hand;
    node.depth = std::max(node.depth, operand.depth + 1);
    node.is_learnt |= operand.is_learnt;
  }
  return add(node);
}

i32 RuleGraph::add_network(std::span<const i32> inputs, i32 weights) {
  const std::size_t size = (inputs.size() + 1) * network::first_width + network::later_size;
  require(!inputs.empty() && static_cast<u32>(weights) < tables_.size() &&
              table(weights).size() == size,
          "not this network's weights");
  Node node{Origin::hand, Opcode::network, static_cast<i32>(networks_.size()), 0, 0, 1, true};
  Network added{{}, {}, table(weights).data()};
  for (const i32 input : inputs) {
    const bool is_of_hand = checked(input).origin == Origin::hand || added.of_hand.empty();
    (is_of_hand ? added.of_hand : added.of_auction).push_back({input, added.biases});
    added.biases += network::first_width;
    node.depth = std::max(node.depth, checked(input).depth + 1);
  }
  networks_.push_back(std::move(added));
  return add(node);
}

i32 RuleGraph::add_judged(i32 condition, i32 worth) {
  require(checked(worth).origin != Origin::hand || checked(worth).opcode == Opcode::network,
          "not a worth");
  Node node = checked(condition);
  node.worth = worth;
  return add(node);
}

i32 RuleGraph::add_fact(i32 place) { return add({Origin::fact, Opcode::constant, place, 0, 0, 1}); }

i32 RuleGraph::add_statistic(Origin origin, i32 value, i32 seat) {
  require(origin >= Origin::least && seat >= 0 && seat < 4, "not a statistic of a seat");
  return add({origin, Opcode::constant, value, seat, 0, checked(value).depth + 1});
}

const Node& RuleGraph::checked(i32 node) const {
  require(static_cast<u32>(node) < nodes_.size(), "no such node");
  return (*this)[node];
}

Scratch& RuleGraph::borrow_scratch() {
  if (scratch_in_use_ == scratch_.size()) scratch_.emplace_back();
  Scratch& scratch = scratch_[scratch_in_use_];
  scratch.entries.resize(nodes_.size());
  ++scratch_in_use_;
  return scratch;
}

i32 RuleGraph::add(const Node& node) {
  require(node.depth <= max_depth, "too deep");
  nodes_.push_back(node);
  return static_cast<i32>(nodes_.size() - 1);
}

}  // namespace redouble::bidding

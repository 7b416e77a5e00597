// Evaluates nodes lazily: once for the auction, or once for each block of hands.
#include "bidding/situation.hpp"

#include <limits>

#include "bidding/shown_hands.hpp"

namespace redouble::bidding {
namespace {

// Most constants are lengths and points, and these need no filling in.
constexpr u32 small_constants = 32;
constexpr auto small_rows = [] {
  std::array<Scratch::Row, small_constants> rows{};
  for (u32 value = 0; value < rows.size(); ++value)
    rows[value].values.fill(static_cast<i32>(value));
  return rows;
}();

const i32* constant_row(i32 value) {
  const u32 place = static_cast<u32>(value);
  return place < small_rows.size() ? small_rows[place].values.data() : nullptr;
}

constexpr Lanes all_lanes{{~u64{0}, ~u64{0}}};

// Evaluates on a block of hands only the nodes that the answer needs, and each of them once.
class Evaluation {
 public:
  explicit Evaluation(Situation& situation)
      : situation_(situation), graph_(situation.graph()), scratch_(graph_.borrow_scratch()) {}
  ~Evaluation() { graph_.return_scratch(); }
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;

  // Returns how many of the hands it takes.
  u32 start(std::span<const Hand> hands) {
    hands_ = hands.data();
    size_ = static_cast<u32>(std::min<std::size_t>(hands.size(), block_size));
    ++scratch_.stamp;
    scratch_.rows_used = 0;
    return size_;
  }

  using Values = Scratch::Values;

  // It is right at least for the hands that are wanted.
  REDOUBLE_INLINE Values evaluated(i32 index, const Lanes& wanted = all_lanes) {
    if (graph_[index].is_learnt) return learnt(index, wanted);
    Scratch::Entry& entry = scratch_.entries[static_cast<u32>(index)];
    if (entry.stamp == scratch_.stamp) return entry.values;
    entry.stamp = scratch_.stamp;
    return entry.values = computed(index);
  }

  // Of a judged condition's call. The calls share most inputs, so those are found for all the
  // hands that have a choice.
  const i32* worth(const Node& condition, const Lanes& wanted, const Lanes& choosing) {
    const Node& node = graph_[condition.worth];
    if (node.origin != Origin::hand) return evaluated(condition.worth).row;
    return inferred(node, wanted, choosing, constant_row(0)).row;
  }

  Lanes true_lanes(const i32* row) const { return graph_.kernels.true_lanes(row, size_); }

 private:
  Values learnt(i32 index, const Lanes& wanted) {
    Scratch::Entry& entry = scratch_.entries[static_cast<u32>(index)];
    if (entry.stamp != scratch_.stamp) entry = {scratch_.stamp, {constant_row(0), 0}, {}};
    const Lanes missing = wanted - entry.done;
    if (!missing.any()) return entry.values;
    const Node& node = graph_[index];
    entry.done = wanted | entry.done;
    return entry.values = node.opcode == Opcode::network
                              ? inferred(node, missing, missing, entry.values.row)
                              : operated(node, entry.done);
  }

  Values inferred(const Node& node, const Lanes& wanted, const Lanes& of_inputs, const i32* known) {
    const Network& used = graph_.network(node);
    std::vector<network::Input> inputs;
    inputs.reserve(used.of_hand.size());
    for (const auto& [input, weights] : used.of_hand)
      inputs.push_back({evaluated(input, of_inputs).row, weights});
    const network::Sums sums = situation_.first_sums(node);
    const i32* later = used.biases + network::first_width;
    i32* out = scratch_.new_row();
    std::copy_n(known, size_, out);
    return {out, graph_.kernels.infer(inputs, &sums, later, wanted, size_, out)};
  }

  Values computed(i32 index) {
    const Node& node = graph_[index];
    const Kernels& kernels = graph_.kernels;
    if (node.origin != Origin::hand) {
      const i32 value = situation_.value(index);
      const u32 trues = value != 0 ? size_ : 0;
      if (const i32* row = constant_row(value)) return {row, trues};
      i32* out = scratch_.new_row();
      std::fill_n(out, size_, value);
      return {out, trues};
    }
    if (node.opcode > Opcode::shape_code) return operated(node, all_lanes);
    const i32* table = node.opcode == Opcode::shape_code ? nullptr : graph_.table(node.c).data();
    i32* out = scratch_.new_row();
    const u32 suit = static_cast<u32>(node.b);
    return {out, kernels.load(node.opcode, suit, table, hands_, size_, out)};
  }

  Values operated(const Node& node, const Lanes& wanted) {
    if (node.opcode == Opcode::logical_and) {
      // Most tests of the auction are known to hold, since the rule is live.
      if (is_surely_true(node.a) && is_test(node.b)) return evaluated(node.b, wanted);
      if (is_surely_true(node.b) && is_test(node.a)) return evaluated(node.a, wanted);
    }
    const Values a = evaluated(node.a, wanted);
    const bool is_uniform = a.trues == 0 || a.trues == size_;
    if (node.opcode == Opcode::logical_and && a.trues == 0) return a;
    if (node.opcode == Opcode::select && is_uniform)
      return evaluated(a.trues ? node.b : node.c, wanted);
    i32* out = scratch_.new_row();
    if (node.opcode == Opcode::lookup) {
      return {out, graph_.kernels.look_up(graph_.table(node.c), a.row, size_, out)};
    }
    const bool needs_only_a = node.opcode == Opcode::logical_not ||
                              (node.opcode == Opcode::logical_or && a.trues == size_);
    const bool is_select = node.opcode == Opcode::select;
    const i32* b = needs_only_a ? a.row
                   : is_select || node.opcode == Opcode::logical_and
                       ? branch(node.b, wanted, a, true)
                   : node.opcode == Opcode::logical_or ? branch(node.b, wanted, a, false)
                                                       : evaluated(node.b, wanted).row;
    const i32* c = is_select ? branch(node.c, wanted, a, false) : b;
    return {out, graph_.kernels.operate(node.opcode, a.row, b, c, size_, out)};
  }

  // An operand that matters only to the hands for which the test has that result.
  const i32* branch(i32 index, const Lanes& wanted, Values test, bool result) {
    if (!graph_[index].is_learnt) return evaluated(index).row;
    const Lanes holding = true_lanes(test.row);
    const Lanes taking = result ? wanted & holding : wanted - holding;
    return evaluated(index, taking).row;
  }

  bool is_surely_true(i32 index) const {
    return graph_[index].origin != Origin::hand && situation_.value(index) != 0;
  }

  bool is_test(i32 index) const {
    return graph_[index].opcode >= Opcode::equal || graph_[index].opcode == Opcode::logical_not;
  }

  Situation& situation_;
  RuleGraph& graph_;
  Scratch& scratch_;
  const Hand* hands_ = nullptr;
  u32 size_ = 0;
};

// A condition that some hand of the block meets.
struct Met {
  i32 place;
  const Node* node;
  const i32* holds;
};

// From the last condition to the first, so that each judged one knows the best of those after it.
void judge(const RuleGraph& graph, Evaluation& evaluation, std::span<const Met> met,
           const i32* rivals, u32 size, i32* places) {
  std::array<i32, block_size> best, best_action, has_choice;
  for (u32 i = 0; i < size; ++i) has_choice[i] = rivals[i] > 1;
  const Lanes choosing = evaluation.true_lanes(has_choice.data());
  best.fill(std::numeric_limits<i32>::min());
  best_action.fill(-1);
  for (auto each = met.rbegin(); each != met.rend(); ++each) {
    const auto [place, node, holds] = *each;
    const Lanes wanted = node->worth >= 0 ? choosing & evaluation.true_lanes(holds) : Lanes{};
    const i32* worth = wanted.any() ? evaluation.worth(*node, wanted, choosing) : nullptr;
    const bool is_pass = worth && graph[node->worth].origin != Origin::hand;
    for (u32 i = 0; i < size; ++i) {
      if (holds[i] == 0) continue;
      if (!worth || worth[i] >= best[i]) {
        places[i] = place;
        if (worth) best[i] = worth[i], best_action[i] = is_pass ? -1 : place;
      } else if (best_action[i] >= 0) {
        places[i] = best_action[i];
      }
    }
  }
}

}  // namespace

Situation::Situation(std::shared_ptr<RuleGraph> graph, std::vector<i32> facts,
                     std::array<std::shared_ptr<ShownHands>, 4> shown)
    : graph_(std::move(graph)), facts_(std::move(facts)), shown_(std::move(shown)) {}

i32 Situation::value(i32 index) {
  const Node& node = graph_->checked(index);
  require(node.origin != Origin::hand, "it reads the hand");
  if (node.origin == Origin::fact) return facts_.at(static_cast<u32>(node.a));
  if (node.origin == Origin::auction && node.opcode == Opcode::constant) return node.a;
  if (const i32* found = known_.find(static_cast<u32>(index))) return *found;
  const i32 result = node.origin == Origin::auction ? computed(node) : statistic(node);
  known_.add(static_cast<u32>(index), result);
  return result;
}

i32 Situation::computed(const Node& node) {
  const i32 a = value(node.a);
  i32 result = 0;
  if (node.opcode == Opcode::lookup) {
    graph_->kernels.look_up(graph_->table(node.c), &a, 1, &result);
    return result;
  }
  if (node.opcode == Opcode::logical_not) return a == 0;
  if (node.opcode == Opcode::select) return value(a != 0 ? node.b : node.c);
  if (node.opcode == Opcode::logical_and && a == 0) return 0;
  if (node.opcode == Opcode::logical_or && a != 0) return 1;
  const i32 b = value(node.b);
  combine(node.opcode, 1, &result, &a, &b);
  return result;
}

i32 Situation::statistic(const Node& node) {
  const Summary summary = shown_[static_cast<u32>(node.b)]->summary(node.a, *this);
  if (node.origin == Origin::least) return summary.least;
  if (node.origin == Origin::most) return summary.most;
  return node.origin == Origin::mean ? summary.mean : summary.variance;
}

network::Sums Situation::first_sums(const Node& node) {
  for (const auto& [known, sums] : sums_) {
    if (known == node.a) return sums;
  }
  const Network& used = graph_->network(node);
  network::Sums sums = network::sums_from(used.biases);
  for (const auto& [input, weights] : used.of_auction) {
    if (const i32 found = value(input)) network::add_scaled(sums, found, weights);
  }
  sums_.emplace_back(node.a, sums);
  return sums;
}

void Situation::values(i32 node, std::span<const Hand> hands, i32* out) {
  graph_->checked(node);
  Evaluation evaluation(*this);
  for (std::size_t first = 0; first < hands.size(); first += block_size) {
    const u32 size = evaluation.start(hands.subspan(first));
    std::copy_n(evaluation.evaluated(node).row, size, out + first);
  }
}

std::vector<i32> Situation::values_for(Hand hand, std::span<const i32> nodes) {
  for (const i32 node : nodes) graph_->checked(node);
  Evaluation evaluation(*this);
  evaluation.start({&hand, 1});
  std::vector<i32> found;
  for (const i32 node : nodes) found.push_back(*evaluation.evaluated(node).row);
  return found;
}

void Situation::keep_promising(i32 condition, std::vector<Hand>& hands) {
  const Node& node = graph_->checked(condition);
  if (hands.empty()) return;
  if (node.origin != Origin::hand) {
    if (value(condition) == 0) hands.clear();
  } else if (node.opcode == Opcode::logical_and) {
    keep_promising(node.a, hands);
    keep_promising(node.b, hands);
  } else if (!node.is_learnt) {
    Evaluation evaluation(*this);
    std::size_t kept = 0;
    for (std::size_t first = 0; first < hands.size(); first += block_size) {
      const u32 size = evaluation.start(std::span(hands).subspan(first));
      const i32* holds = evaluation.evaluated(condition).row;
      for (u32 i = 0; i < size; ++i) {
        hands[kept] = hands[first + i];
        kept += holds[i] != 0;
      }
    }
    hands.resize(kept);
  }
}

void Situation::first_true(std::span<const i32> conditions, std::span<const Hand> hands, i32* out) {
  for (const i32 condition : conditions) graph_->checked(condition);
  Evaluation evaluation(*this);
  std::vector<Met> met;
  for (std::size_t first = 0; first < hands.size(); first += block_size) {
    const u32 size = evaluation.start(hands.subspan(first));
    // A hand is open until it meets a firm condition before any judged one.
    std::array<i32, block_size> is_open, rivals{};
    is_open.fill(1);
    Lanes open = evaluation.true_lanes(is_open.data());
    met.clear();
    for (u32 place = 0; place < conditions.size(); ++place) {
      const Scratch::Values holds = evaluation.evaluated(conditions[place], open);
      if (holds.trues == 0) continue;
      const Node& node = (*graph_)[conditions[place]];
      met.push_back({static_cast<i32>(place), &node, holds.row});
      if (graph_->kernels.pass_over(holds.row, node.worth >= 0, size, is_open.data(),
                                    rivals.data()) == 0)
        break;
      open = evaluation.true_lanes(is_open.data());
    }
    std::fill_n(out + first, size, static_cast<i32>(conditions.size()));
    judge(*graph_, evaluation, met, rivals.data(), size, out + first);
  }
}

}  // namespace redouble::bidding

// The single-dummy search, in numbered steps from `solve` on.
#include "single_dummy/search.hpp"

#include <utility>

#include "single_dummy/cashing.hpp"
#include "single_dummy/move_ordering.hpp"

namespace redouble::single_dummy {
namespace {

// For the lines and the positions met, beside the solver's transposition tables.
constexpr u64 most_bytes = 320 << 20;
constexpr u64 nodes_per_clock_read = 64;

u64 hash_of(const PlayState& state, const Layouts& layouts) {
  constexpr int weight_rotation = 31;
  u64 sum = state.hash() + state.is_exact;
  for (const Layout& layout : layouts)
    sum = hashed(std::rotl(hash_combine(sum, layout.wests), weight_rotation) + layout.weight);
  return sum;
}

}  // namespace

Planner::Planner(std::size_t memory_bytes, CodePath path, std::function<void()> check)
    : solver_(memory_bytes, path, std::move(check)) {}

// The weight that is lost even double dummy, counted up to `limit`. `rest` gets the other layouts.
u64 Planner::double_dummy_loss(const PlayState& state, const Layouts& layouts, u64 limit,
                               Layouts& rest) {
  u64 loss = 0;
  rest.clear();
  rest.reserve(layouts.size());
  for (const Layout& layout : layouts) {
    if (work() < limits_.work_limit && solver_.makes(state, layout.wests, state.needed))
      rest.push_back(layout);
    else if ((loss += layout.weight) >= limit)
      break;
  }
  is_stopped_ |= work() >= limits_.work_limit;
  return loss;
}

bool Planner::must_stop() {
  if (++nodes_ % nodes_per_clock_read == 0) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    is_stopped_ |= taken.count() > limits_.seconds;
    solver_.check_if_due();
  }
  return is_stopped_ |= work() >= limits_.work_limit || bytes() > most_bytes;
}

Planner::Result Planner::follow(const PlayState& state, const Layouts& layouts, LineId line) {
  Layouts won = graph_->won(state, line, layouts);
  const u64 loss = weight_of(layouts) - weight_of(won);
  return {line, std::move(won), loss};
}

Planner::Result Planner::solve(const PlayState& state, const Layouts& layouts, u64 slack,
                               int detours, LineId guide) {
  work_ += work_per_node + layouts.size() / layouts_per_work;
  // Step 1. Check the limits. Following the guide from here still gives a whole line.
  if (layouts.empty() || must_stop()) return follow(state, layouts, guide);
  if (state.played == 0) return start_trick(state, layouts, slack, detours, guide);
  if (state.played == 4) return end_trick(state, layouts, slack, detours, guide);
  return state.turn() % 2 ? defender_turn(state, layouts, slack, detours, guide)
                          : declarer_turn(state, layouts, slack, detours, guide);
}

Planner::Result Planner::start_trick(const PlayState& state, const Layouts& layouts, u64 slack,
                                     int detours, LineId guide) {
  // Step 2. Stop if the result is settled, or if the tricks can be cashed on any layout.
  if (state.needed <= 0) return {cashing_out, layouts, 0};
  if (state.needed > state.tricks_left) return follow(state, layouts, giving_up);
  const auto [place, is_new] = states_.try_emplace(state);
  StateEntry& known = place->second;
  if (is_new && state.leader % 2 == 0) known.can_cash = can_cash_quickly(state, work_);
  if (known.can_cash) return {cashing_out, layouts, 0};

  // Step 3. Try the guide, and the likeliest line already found from this state. Following a line
  // is far cheaper than a search, and its loss is the bound to beat.
  LineId likeliest = guide;
  u64 most = graph_->weight_known_won(guide, layouts);
  for (const LineId line : known.lines) {
    if (line == giving_up) break;
    const u64 weight = graph_->weight_known_won(line, layouts);
    if (weight > most || likeliest == giving_up) likeliest = line, most = weight;
  }
  Result best = follow(state, layouts, likeliest);
  if (guide != likeliest && guide != giving_up && best.loss) {
    if (Result guided = follow(state, layouts, guide); guided.loss < best.loss)
      best = std::move(guided);
  }
  if (!best.loss) return best;

  // Step 4. Probe for an earlier search of these very layouts. If it was as wide and had as much
  // slack, a new one would find nothing more.
  const u64 key = hash_of(state, layouts);
  const auto earlier = searches_.find(key);
  if (earlier != searches_.end() && earlier->second.state == &known) {
    const SearchEntry& attempt = earlier->second;
    if (attempt.line != best.line && attempt.line != giving_up) {
      if (Result old = follow(state, layouts, attempt.line); old.loss < best.loss)
        best = std::move(old);
    }
    const bool was_as_wide = attempt.detours >= detours && attempt.margin <= limits_.margin;
    if ((was_as_wide || !attempt.is_narrow) && attempt.slack >= std::min(slack, best.loss)) {
      is_narrow_ |= attempt.is_narrow;
      return best;
    }
  }

  // Step 5. Search for a better line, and store what steps 3 and 4 will need next time.
  const bool was_narrow = std::exchange(is_narrow_, false);
  slack = std::min(slack, best.loss);
  Result found = state.turn() % 2 ? defender_turn(state, layouts, slack, detours, best.line)
                                  : declarer_turn(state, layouts, slack, detours, best.line);
  if (found.loss < slack) {
    best = std::move(found);
    graph_->record(best.line, layouts, best.won);
    std::shift_right(known.lines.begin(), known.lines.end(), 1);
    known.lines[0] = best.line;
  }
  if (!is_stopped_ && best.loss)
    searches_[key] = {&known, best.line, detours, limits_.margin, slack, is_narrow_};
  is_narrow_ |= was_narrow;
  return best;
}

Planner::Result Planner::declarer_turn(const PlayState& state, const Layouts& layouts, u64 slack,
                                       int detours, LineId guide) {
  const OrderedMoves moves = declarer_moves(state, state.working_cards(), graph_->card(guide));
  Result best{giving_up, {}, weight_of(layouts)};
  slack = std::min(slack, best.loss);
  const auto attempt = [&](Card card, const Layouts& rest, u64 loss, int detours_left) {
    const u32 event = place_of(card);
    Result result =
        solve(state.with(card), rest, slack - loss, detours_left, graph_->after(guide, event));
    if (loss + result.loss >= slack) return;
    const Branch branch{event, result.line};
    best = {graph_->add({&branch, 1}), std::move(result.won), loss + result.loss};
    slack = best.loss;
  };
  if (moves.count == 1) {
    attempt(moves.all[0].card, layouts, 0, detours);
    return best;
  }

  // Step 6. Search first the card that loses least double dummy, without the layouts that it loses:
  // no line can win those. With detours in hand the guide's card will do, as others get their turn.
  Card first = 0;
  Layouts rest, first_rest;
  u64 least = slack;
  for (const ScoredMove& move : moves) {
    if (const u64 loss = double_dummy_loss(state.with(move.card), layouts, least, rest);
        loss < least) {
      first = move.card, least = loss;
      first_rest.swap(rest);
      if (!loss || (detours && first == graph_->card(guide))) break;
    }
  }
  if (is_stopped_) return follow(state, layouts, guide);
  if (!first) return best;
  attempt(first, first_rest, least, detours);

  // Step 7. Spend a detour on each other card, unless even double dummy it cannot gain the margin.
  for (const ScoredMove& move : moves) {
    if (move.card == first || !slack) continue;
    if (!detours || slack <= limits_.margin || is_stopped_) {
      is_narrow_ = true;
      break;
    }
    is_narrow_ |= limits_.margin != 0;
    const u64 reached = slack;
    if (best.line != giving_up) slack -= limits_.margin;
    if (const u64 loss = double_dummy_loss(state.with(move.card), layouts, slack, rest);
        loss < slack)
      attempt(move.card, rest, loss, detours - 1);
    slack = std::min(reached, best.loss);
  }
  return best;
}

Planner::Result Planner::defender_turn(const PlayState& state, const Layouts& layouts, u64 slack,
                                       int detours, LineId guide) {
  OrderedMoves moves = defender_groups(state);
  Result best{giving_up, {}, weight_of(layouts)};
  slack = std::min(slack, best.loss);
  for (Cards started = 0;;) {
    // Step 8. Answer a card from each of the defenders' groups. They see every card, so a layout
    // that one defence beats is lost, and is left out of the rest.
    std::array<Branch, 2 * ranks> branches;
    u32 count = 0, costliest = 0;
    u64 loss = 0, greatest = 0;
    Layouts alive = layouts;
    started |= moves.all[0].card;
    for (u32 number = 0; number < moves.count && loss < slack; ++number) {
      const Card top = moves.all[number].card;
      const Cards group = state.group_from(top);
      const Layouts tried = allowing(state, group, alive);
      if (tried.empty()) continue;
      const Result result = solve(state.with_one_of(group), tried, slack - loss, detours,
                                  graph_->after(guide, place_of(top)));
      branches[count++] = {place_of(top), result.line};
      if (loss && result.loss > greatest && !(top & started) &&
          allowing(state, group, layouts).size() > tried.size())
        costliest = number, greatest = result.loss;
      loss += remove_lost(alive, tried, result.won);
    }
    if (loss < slack) {
      best = {graph_->add({branches.data(), count}), std::move(alive), loss};
      slack = loss;
    }
    // Step 9. Which layouts are given up depends on that order. So spend a detour on starting with
    // the later defence that cost most.
    if (!greatest) return best;
    if (!detours || greatest <= limits_.margin || is_stopped_) {
      is_narrow_ = true;
      return best;
    }
    --detours;
    const auto front = moves.all.begin();
    std::rotate(front, front + costliest, front + costliest + 1);
  }
}

Planner::Result Planner::end_trick(const PlayState& state, const Layouts& layouts, u64 slack,
                                   int detours, LineId guide) {
  // Step 10. Close up the ranks and merge the layouts that become alike. Where groups leave the
  // winner in doubt, the line must make whoever it is.
  const TrickTransition transition(state, layouts);
  std::array<Branch, 4> branches;
  u32 count = 0;
  u64 loss = 0;
  Layouts alive = transition.later();
  const u32 winners = state.winners();
  for (const u32 seat : {west, east, south, north}) {
    if (!(winners >> seat & 1)) continue;
    Result result =
        solve(state.next_trick(seat), alive, slack - loss, detours, graph_->after(guide, seat));
    if ((loss += result.loss) >= slack) return {giving_up, {}, weight_of(layouts)};
    branches[count++] = {seat, result.line};
    alive = std::move(result.won);
  }
  return {graph_->add({branches.data(), count}), transition.leading_to(alive), loss};
}

std::optional<PlayLine> Planner::search(const PlayView& view, std::span<const Hand> wests,
                                        std::span<const u64> weights, u64 slack,
                                        const PlayLine* guide, const SearchLimits& limits) {
  const PlayState& state = view.state();
  require(wests.size() == weights.size(), "one weight a layout");
  require(!guide || (guide->graph == graph_ && guide->view.state() == state),
          "the guide is from another search");
  limits_ = limits, start_ = std::chrono::steady_clock::now();
  is_stopped_ = is_narrow_ = false;
  if (state.needed <= 0) return PlayLine{graph_, view, cashing_out};
  if (state.needed > state.tricks_left) return {};
  Layouts layouts;
  for (std::size_t place = 0; place < wests.size(); ++place) {
    require(weights[place] != 0, "a layout without weight");
    layouts.push_back({view.layout(wests[place]), weights[place]});
  }
  merge(layouts);
  Result best = follow(state, layouts, guide ? guide->id : giving_up);
  if (const u64 limit = std::min(slack, best.loss)) {
    Result found = solve(state, layouts, limit, limits.detours, best.line);
    if (found.loss < limit) best = std::move(found);
  }
  if (best.loss >= slack || best.line == giving_up) return {};
  return PlayLine{graph_, view, best.line};
}

}  // namespace redouble::single_dummy

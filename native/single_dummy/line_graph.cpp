// Follows lines over layouts, and keeps the verdicts so that none is followed twice.
#include "single_dummy/line_graph.hpp"

namespace redouble::single_dummy {
namespace {

// A node costs as much to walk as so many layouts.
constexpr u64 node_overhead = 4;

enum class Verdict { unknown = -1, lost, won };

// Calls `visit` with each layout and its verdict.
template <class Visit>
void look_up(const std::vector<u64>& verdicts, const Layouts& layouts, Visit visit) {
  auto place = verdicts.begin();
  for (const Layout& layout : layouts) {
    while (place != verdicts.end() && *place / 2 < layout.wests) ++place;
    const bool is_known = place != verdicts.end() && *place / 2 == layout.wests;
    visit(layout, is_known ? static_cast<Verdict>(*place % 2) : Verdict::unknown);
  }
}

}  // namespace

LineId LineGraph::add(std::span<const Branch> branches) {
  branches_.insert(branches_.end(), branches.begin(), branches.end());
  nodes_.push_back({static_cast<u32>(branches_.size()), 0});
  return static_cast<LineId>(nodes_.size() - 1);
}

std::span<const Branch> LineGraph::branches_of(LineId line) const {
  if (line <= cashing_out) return {};
  const u32 first = nodes_[line - 1].branches_end;
  return std::span(branches_).subspan(first, nodes_[line].branches_end - first);
}

LineId LineGraph::after(LineId line, u32 event) const {
  if (line == cashing_out) return line;
  for (const Branch& branch : branches_of(line))
    if (branch.event == event) return branch.next;
  return giving_up;
}

Card LineGraph::card(LineId line) const {
  const std::span<const Branch> branches = branches_of(line);
  return branches.empty() ? 0 : Card{1} << branches[0].event;
}

void LineGraph::record(LineId line, const Layouts& tried, const Layouts& won) {
  if (line <= cashing_out) return;
  u32& place = nodes_[line].verdicts_place;
  if (!place) {
    place = static_cast<u32>(verdicts_.size());
    verdicts_.emplace_back();
  }
  std::vector<u64>& verdicts = verdicts_[place];
  verdict_count_ += tried.size();
  std::vector<u64> all;
  all.reserve(verdicts.size() + tried.size());
  auto old = verdicts.begin();
  auto next_won = won.begin();
  for (const Layout& layout : tried) {
    for (; old != verdicts.end() && *old / 2 < layout.wests; ++old) all.push_back(*old);
    const bool is_won = next_won != won.end() && next_won->wests == layout.wests;
    next_won += is_won;
    all.push_back(2 * layout.wests + is_won);
  }
  all.insert(all.end(), old, verdicts.end());
  verdicts = std::move(all);
}

u64 LineGraph::weight_known_won(LineId line, const Layouts& layouts) const {
  u64 sum = 0;
  look_up(verdicts_of(line), layouts, [&](const Layout& layout, Verdict verdict) {
    sum += verdict == Verdict::won ? layout.weight : 0;
  });
  return sum;
}

Layouts LineGraph::won(const PlayState& state, LineId line, const Layouts& layouts) {
  if (line == cashing_out) return layouts;
  if (line == giving_up || layouts.empty()) return {};
  if (state.played) return walk(state, line, layouts);
  Layouts found;
  look_up(verdicts_of(line), layouts, [&](const Layout& layout, Verdict verdict) {
    if (verdict == Verdict::unknown) found.push_back(layout);
  });
  if (!found.empty()) record(line, found, walk(state, line, found));
  found.clear();
  found.reserve(layouts.size());
  look_up(verdicts_of(line), layouts, [&](const Layout& layout, Verdict verdict) {
    if (verdict == Verdict::won) found.push_back(layout);
  });
  return found;
}

Layouts LineGraph::walk(const PlayState& state, LineId line, const Layouts& layouts) {
  work += node_overhead + layouts.size();
  if (state.played == 4) {
    const TrickTransition transition(state, layouts);
    Layouts alive = transition.later();
    for (u32 seats = state.winners(); seats; seats &= seats - 1)
      alive = won(state.next_trick(place_of(seats)), after(line, place_of(seats)), alive);
    return transition.leading_to(alive);
  }
  if (state.turn() % 2 == 0)
    return won(state.with(card(line)), after(line, place_of(card(line))), layouts);
  Layouts alive = layouts;
  for (Cards tops = state.group_tops(); tops; tops &= tops - 1) {
    const Cards group = state.group_from(first_of(tops));
    const Layouts tried = allowing(state, group, alive);
    if (!tried.empty())
      remove_lost(alive, tried, won(state.with_one_of(group), after(line, place_of(tops)), tried));
  }
  return alive;
}

}  // namespace redouble::single_dummy

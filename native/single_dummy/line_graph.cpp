#include "single_dummy/line_graph.hpp"

namespace redouble::single_dummy {
namespace {

// Calls `visit` with each layout and its verdict: 1 won, 0 lost, -1 unknown.
template <class Visit>
void look_up(const std::vector<u64>& verdicts, const Layouts& layouts, Visit visit) {
  auto place = verdicts.begin();
  for (const Layout& layout : layouts) {
    while (place != verdicts.end() && *place / 2 < layout.wests) ++place;
    const bool is_known = place != verdicts.end() && *place / 2 == layout.wests;
    visit(layout, is_known ? static_cast<int>(*place % 2) : -1);
  }
}

}  // namespace

Step Lines::add(std::span<const Branch> branches) {
  branches_.insert(branches_.end(), branches.begin(), branches.end());
  nodes_.push_back({static_cast<u32>(branches_.size()), 0});
  return static_cast<Step>(nodes_.size() - 1);
}

std::span<const Branch> Lines::branches_of(Step step) const {
  if (step <= cashing_out) return {};
  const u32 first = nodes_[step - 1].branches_end;
  return std::span(branches_).subspan(first, nodes_[step].branches_end - first);
}

Step Lines::after(Step step, u32 event) const {
  if (step == cashing_out) return step;
  for (const Branch& branch : branches_of(step))
    if (branch.event == event) return branch.next;
  return giving_up;
}

Card Lines::card(Step step) const {
  const std::span<const Branch> branches = branches_of(step);
  return branches.empty() ? 0 : Card{1} << branches[0].event;
}

void Lines::note(Step step, const Layouts& tried, const Layouts& won) {
  if (step <= cashing_out) return;
  u32& place = nodes_[step].verdicts_place;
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

u64 Lines::weight_known_won(Step step, const Layouts& layouts) const {
  u64 sum = 0;
  look_up(verdicts_of(step), layouts,
          [&](const Layout& layout, int verdict) { sum += verdict > 0 ? layout.weight : 0; });
  return sum;
}

Layouts Lines::won(const Scene& scene, Step step, const Layouts& layouts) {
  if (step == cashing_out) return layouts;
  if (step == giving_up || layouts.empty()) return {};
  if (scene.played) return walk(scene, step, layouts);
  Layouts found;
  look_up(verdicts_of(step), layouts, [&](const Layout& layout, int verdict) {
    if (verdict < 0) found.push_back(layout);
  });
  if (!found.empty()) note(step, found, walk(scene, step, found));
  found.clear();
  found.reserve(layouts.size());
  look_up(verdicts_of(step), layouts, [&](const Layout& layout, int verdict) {
    if (verdict > 0) found.push_back(layout);
  });
  return found;
}

Layouts Lines::walk(const Scene& scene, Step step, const Layouts& layouts) {
  work += 4 + layouts.size();
  if (scene.played == 4) {
    const Passage passage(scene, layouts);
    Layouts alive = passage.later();
    for (u32 seats = scene.winners(); seats; seats &= seats - 1)
      alive = won(scene.next_trick(place_of(seats)), after(step, place_of(seats)), alive);
    return passage.leading_to(alive);
  }
  if (scene.turn() % 2 == 0)
    return won(scene.with(card(step)), after(step, place_of(card(step))), layouts);
  Layouts alive = layouts;
  for (Cards tops = scene.group_tops(); tops; tops &= tops - 1) {
    const Cards group = scene.group_from(first_of(tops));
    const Layouts tried = allowing(scene, group, alive);
    if (!tried.empty())
      strike_out(alive, tried, won(scene.with_one_of(group), after(step, place_of(tops)), tried));
  }
  return alive;
}

}  // namespace redouble::single_dummy

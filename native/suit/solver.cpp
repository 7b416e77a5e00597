#include "suit/solver.hpp"

#include <numeric>

namespace redouble::suit {
namespace {

// The lowest card of each run in the hand that none of `others` divides.
Cards distinct(Cards hand, Cards others) {
  Cards found = 0;
  bool in_run = false;
  for (Cards rest = hand | others; rest; rest &= rest - 1) {
    const bool is_held = hand & lowest(rest);
    if (is_held && !in_run) found |= lowest(rest);
    in_run = is_held;
  }
  return found;
}

Tricks tricks_of(const Losses& lost, std::size_t layouts, u32 rounds) {
  Tricks tricks(layouts);
  for (u32 layout = 0; layout < layouts; ++layout) {
    while (tricks[layout] < rounds && !lost.has(layout * rounds + tricks[layout])) ++tricks[layout];
  }
  return tricks;
}

}  // namespace

Solver::Solver(const Position& start, Poll poll)
    : start_(start), groups_(start.missing), poll_(std::move(poll)) {
  require(groups_.layouts(start).size() * start.rounds() <= Losses::capacity, "too many layouts");
  require(start.can_lead(0) || start.can_lead(1), "neither hand can lead");
  first_round_ = leads(start);
}

std::vector<Tricks> Solver::best(std::span<const i64> gains, i64 to_beat, std::size_t most) const {
  const std::size_t layouts = groups_.layouts(start_).size();
  require(gains.size() == layouts * start_.rounds(), "a gain is needed for each trick");
  const i64 limit = std::accumulate(gains.begin(), gains.end(), i64{0}) - to_beat;
  std::vector<Tricks> lines;
  for (const Losses& lost : cheapest(first_round_, gains, limit, most, poll_)) {
    lines.push_back(tricks_of(lost, layouts, start_.rounds()));
  }
  return lines;
}

Tricks Solver::ceiling() const {
  Losses certain = first_round_.front().lost;
  for (const Option& lead : first_round_) certain &= lead.lost;
  return tricks_of(certain, groups_.layouts(start_).size(), start_.rounds());
}

const std::vector<Tricks>& Solver::front(const Position& position) {
  const u64 name = key(position);
  if (const auto known = fronts_.find(name); known != fronts_.end()) return known->second;
  if (fronts_.size() % 1024 == 1023) poll_();
  const std::size_t layouts = groups_.layouts(position).size();
  std::vector<Tricks> front;
  for (const Losses& lost : front_of(leads(position), {}, poll_)) {
    front.push_back(tricks_of(lost, layouts, position.rounds()));
  }
  if (front.empty()) front.emplace_back(layouts);
  return fronts_[name] = std::move(front);
}

const std::vector<Defence>& Solver::defences(const Position& position, u32 leader) {
  const Cards missing = position.missing;
  const auto [place, is_new] =
      defences_.try_emplace(missing << 3 | position.void_defender << 1 | leader);
  std::vector<Defence>& all = place->second;
  if (!is_new) return all;
  const std::vector<Layout> layouts = groups_.layouts(position);
  for (const Cards second : groups_.plays(missing)) {
    for (const Cards fourth : groups_.plays(missing ^ second)) {
      Defence defence{second, fourth, {}};
      for (std::size_t before = 0; before < layouts.size(); ++before) {
        Layout layout = layouts[before];
        if (groups_.play(layout, missing, leader, second) &&
            groups_.play(layout, missing ^ second, 1 - leader, fourth)) {
          const u32 after =
              second && fourth ? groups_.number(layout, missing ^ second ^ fourth) : 0;
          defence.layouts.emplace_back(static_cast<u8>(before), static_cast<u8>(after));
        }
      }
      if (!defence.layouts.empty()) all.push_back(std::move(defence));
    }
  }
  return all;
}

// Positions share a key if their cards lie in the same order. Groups that have come to be equals
// stay apart while the layout is unknown, since which of them appears still tells declarer
// something.
u64 Solver::key(const Position& position) const {
  const bool is_free = position.has_free_entries(), is_open = position.void_defender == neither;
  u64 key = 1;
  const auto append = [&](u32 digit, u32 count) {
    for (; count; --count) key = key << 2 | digit;
  };
  std::array<Cards, 2> rest = position.hands;
  const auto append_ours_below = [&](Cards card) {
    // With free entries it does not matter which hand has the higher of two equals.
    while (const Cards below = (rest[0] | rest[1]) & (card - 1)) {
      const Cards run = is_free ? below : lowest(below);
      for (u32 hand = 0; hand < 2; ++hand) {
        append(hand, length(rest[hand] & run));
        rest[hand] &= ~run;
      }
    }
  };
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    if (const Cards cards = position.missing & groups_[group]) {
      append_ours_below(lowest(cards));
      append(is_open ? 3 : 2, 1);
      append(2, length(cards) - 1);
    }
  }
  append_ours_below(holdings);
  key = key << 2 | (position.missing ? position.void_defender : neither);
  for (u32 hand = 0; hand < 2; ++hand) {
    key = key << 4 | std::min(position.entries[hand], length(position.hands[hand]));
  }
  return key << 2 | (is_free ? either : position.on_lead);
}

Choice Solver::leads(const Position& position) {
  const bool is_free = position.has_free_entries();
  Choice choice;
  for (u32 hand = 0; hand < 2; ++hand) {
    if (!position.can_lead(hand)) continue;
    const Cards own = position.hands[hand], opposite = position.hands[1 - hand];
    for (Cards rest = distinct(own, position.missing | (is_free ? 0 : opposite)); rest;
         rest &= rest - 1) {
      const Cards lead = lowest(rest);
      const Cards unlike = distinct(opposite, position.missing | (is_free ? 0 : own));
      Option option;
      for_each_second(defences(position, hand), [&](std::span<const Defence> fourths) {
        // Unblocking gains only where entries are short.
        const Cards too_low = is_free ? 2 * std::max(lead, fourths[0].second) - 1 : 0;
        Cards thirds = (unlike & ~too_low) | lowest(opposite);
        Choice replies;
        do {
          offer(replies, after_third(position, lead, lowest(thirds), fourths));
        } while (thirds &= thirds - 1);
        option.face(std::move(replies));
      });
      offer(choice, std::move(option));
    }
  }
  return choice;
}

Option Solver::after_third(const Position& position, Cards lead, Cards third,
                           std::span<const Defence> defences) {
  const u32 rounds = position.rounds();
  Option option;
  for (const Defence& defence : defences) {
    const Position next = position.after(lead, defence.second, third, defence.fourth);
    const auto losses_of = [&](const Tricks& tricks) {
      Losses lost;
      for (const auto& [before, after] : defence.layouts) {
        const u32 taken = tricks[after] + next.won - position.won;
        lost.add(before * rounds + taken, rounds - taken);
      }
      return lost;
    };
    const std::vector<Tricks>& results = front(next);
    if (results.size() == 1) {
      option.lost |= losses_of(results[0]);
      continue;
    }
    Choice lines;
    lines.reserve(results.size());
    for (const Tricks& tricks : results) lines.push_back({losses_of(tricks), {}});
    option.face(std::move(lines));
  }
  return option;
}

}  // namespace redouble::suit

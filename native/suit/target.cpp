#include "suit/target.hpp"

namespace redouble::suit {
namespace {

// Each way to play a top card, as the lead and third hand's card.
std::vector<std::pair<Cards, Cards>> top_plays(const Position& position) {
  const Cards highest = std::bit_floor(position.hands[0] | position.hands[1]);
  const Cards divider = std::bit_floor(position.missing & (highest - 1));
  std::vector<std::pair<Cards, Cards>> plays;
  for (u32 hand = 0; hand < 2; ++hand) {
    const Cards own = position.hands[hand], opposite = position.hands[1 - hand];
    const Cards top = std::bit_floor(own);
    if (top <= divider || (lowest(opposite) > divider && length(opposite) < length(own))) continue;
    if (!position.has_free_entries() && opposite && position.on_lead == 1 - hand) {
      plays.emplace_back(lowest(opposite), top);
    } else if (position.can_lead(hand)) {
      plays.emplace_back(top, lowest(opposite));
    }
  }
  return plays;
}

}  // namespace

Target::Target(Solver& solver, Tricks tricks, std::vector<i64> deals, u32 goal)
    : solver_(solver), tricks_(std::move(tricks)), deals_(std::move(deals)), goal_(goal) {
  const Position& start = solver.start();
  require(tricks_.size() == solver.groups().layouts(start).size(), "not a result for each layout");
  require(deals_.size() == length(start.missing) + 1, "not a count for each length");
}

std::vector<Target::Need> Target::needs(const Position& position) const {
  const Groups& groups = solver_.groups();
  std::vector<Need> needs;
  for (Layout layout : groups.layouts(position)) {
    i64 holdings_alike = 1;
    u32 west_length = 0;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      holdings_alike *= bit_tables.choose[length(position.missing & groups[group])][layout[group]];
      layout[group] = static_cast<u8>(layout[group] + length(position.from_west & groups[group]));
      west_length += layout[group];
    }
    const i64 deals = holdings_alike * deals_[west_length];
    const u32 number = groups.number(layout, solver_.start().missing);
    const u32 wanted = deals ? tricks_[number] : 0;
    needs.push_back({wanted - std::min(wanted, position.won), deals, number});
  }
  return needs;
}

bool Target::meets(const Tricks& tricks, const std::vector<Need>& needs) {
  return std::ranges::equal(tricks, needs, std::greater_equal{}, {}, &Need::tricks);
}

std::pair<i64, i64> Target::worth(const Position& position, u32 goal, const Tricks& tricks,
                                  const std::vector<Need>& needs) {
  std::pair<i64, i64> sums{0, 0};
  for (std::size_t layout = 0; layout < needs.size(); ++layout) {
    if (position.won + tricks[layout] >= goal) sums.first += needs[layout].deals;
    sums.second += tricks[layout] * needs[layout].deals;
  }
  return sums;
}

bool Target::is_kept(const Position& position) {
  const std::vector<Need> wanted = needs(position);
  return std::ranges::any_of(solver_.front(position),
                             [&](const Tricks& tricks) { return meets(tricks, wanted); });
}

Cards Target::keeping(const Position& position, Cards lead, std::span<const Defence> defences) {
  Cards rest = position.hands[1 - position.hand_with(lead)], found = 0;
  do {
    const Cards third = lowest(rest);
    const bool keeps = std::ranges::all_of(defences, [&](const Defence& defence) {
      return is_kept(position.after(lead, defence.second, third, defence.fourth));
    });
    if (keeps) found |= third ? third : no_card;
  } while (rest &= rest - 1);
  return found;
}

std::vector<std::pair<Cards, Cards>> Target::thirds(const Position& position, Cards lead) {
  const u32 hand = position.hand_with(lead);
  std::vector<std::pair<Cards, Cards>> found;
  bool is_sound = (position.hands[hand] & lead) && position.can_lead(hand);
  for_each_second(solver_.defences(position, hand), [&](std::span<const Defence> fourths) {
    if (!is_sound) return;
    found.emplace_back(fourths[0].second, keeping(position, lead, fourths));
    is_sound = found.back().second;
  });
  if (!is_sound) found.clear();
  return found;
}

i64 Target::deals(const Position& position) const {
  i64 sum = 0;
  for (const Need& need : needs(position)) sum += need.deals;
  return sum;
}

i64 Target::at_stake(const Position& position) {
  const std::vector<Need> wanted = needs(position);
  const std::vector<Tricks>& front = solver_.front(position);
  i64 sum = 0;
  for (std::size_t layout = 0; layout < wanted.size(); ++layout) {
    const auto is_short = [&](const Tricks& tricks) {
      return tricks[layout] < wanted[layout].tricks;
    };
    if (std::ranges::any_of(front, is_short)) sum += wanted[layout].deals;
  }
  return sum;
}

bool Target::is_kept_from_the_top(const Position& position) {
  if (position.void_defender != neither) return is_kept(position);
  if (std::ranges::max(needs(position), {}, &Need::tricks).tricks == 0) return true;
  const auto plays = top_plays(position);
  bool holds = !plays.empty();
  for (const auto& play : plays) {
    const auto follow = [&](std::span<const Defence> fourths) {
      const Cards second = fourths[0].second;
      const auto goes_on = [&](const Defence& defence) {
        return is_kept_from_the_top(
            position.after(play.first, second, play.second, defence.fourth));
      };
      // When second hand shows out, third hand knows what to play.
      holds = holds && (second ? std::ranges::all_of(fourths, goes_on)
                               : keeping(position, play.first, fourths) != 0);
    };
    for_each_second(solver_.defences(position, position.hand_with(play.first)), follow);
  }
  return holds;
}

bool Target::is_kept_on_the_merits(const Position& position) {
  const std::vector<Need> wanted = needs(position);
  const std::vector<Tricks>& front = solver_.front(position);
  return std::ranges::all_of(std::array{0u, goal_}, [&](u32 goal) {
    std::pair<i64, i64> best{-1, 0};
    bool holds = false;
    for (const Tricks& tricks : front) {
      const auto value = worth(position, goal, tricks, wanted);
      if (value >= best) holds = (value > best || holds) && meets(tricks, wanted);
      best = std::max(best, value);
    }
    return holds;
  });
}

Target Target::raised(const Position& position, std::array<Cards, 2> denied, double tricks) {
  constexpr i64 odds_against_a_duck = 16;
  const Groups& groups = solver_.groups();
  const std::vector<Layout> layouts = groups.layouts(position);
  std::vector<Need> wanted = needs(position);
  for (std::size_t at = 0; at < layouts.size(); ++at) {
    bool has_ducked = false;
    for (const u32 defender : {east, west}) {
      for (const Cards card : groups.plays(position.missing & denied[defender])) {
        Layout layout = layouts[at];
        has_ducked |= card && groups.play(layout, position.missing, defender, card);
      }
    }
    if (!has_ducked) wanted[at].deals *= odds_against_a_duck;
  }
  const Tricks& best =
      *std::ranges::max_element(solver_.front(position), {}, [&](const Tricks& each) {
        return std::pair(meets(each, wanted), worth(position, goal_, each, wanted));
      });
  Target higher = *this;
  i64 gain = 0, deals = 0;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    gain += (i64{best[at]} - wanted[at].tricks) * wanted[at].deals;
    deals += wanted[at].deals;
    higher.tricks_[wanted[at].layout] = static_cast<u8>(position.won + best[at]);
  }
  return static_cast<double>(gain) >= tricks * static_cast<double>(deals) ? higher : *this;
}

}  // namespace redouble::suit

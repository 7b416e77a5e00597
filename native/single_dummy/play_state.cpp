// Moves states and sets of layouts on through the play.
#include "single_dummy/play_state.hpp"

namespace redouble::single_dummy {
namespace {

// [size][count]: so many bits spread evenly over the low `size`.
constexpr auto spreads = [] {
  std::array<std::array<u16, ranks + 1>, ranks + 1> all{};
  for (u32 size = 1; size <= ranks; ++size)
    for (u32 count = 0; count <= size; ++count)
      for (u32 place = 0; place < size; ++place)
        if (((place + 1) * count + size / 2) / size > (place * count + size / 2) / size)
          all[size][count] |= static_cast<u16>(1 << place);
  return all;
}();

Cards closed_up(Cards cards, Cards gone) {
  for (Card card; (card = last_of(gone)); gone ^= card) {
    const Cards lower = suit_of(card) & (0 - card);
    cards = (cards & ~lower) | (cards & lower & ~card) >> 1;
  }
  return cards;
}

}  // namespace

Cards PlayState::working_cards() const {
  constexpr u32 most_above = 3;
  Cards working = 0;
  for (Cards tops = solver::top_cards; tops; tops &= tops - 1) {
    const Card top = first_of(tops);
    const Cards suit = suit_of(top);
    const auto count = [=](Cards cards) { return count_in_suit(cards & suit, top); };
    // The lower cards of the two hands fall under the higher, unless they are used to ruff.
    u32 rounds = std::max(count(own[0]), count(own[1])) + (suit == trumps);
    for (Cards rest = (own[0] | own[1]) & suit; rest && rounds--; rest &= rest - 1) {
      if (count(solver::above(first_of(rest), theirs & ~table())) > most_above) break;
      working |= first_of(rest);
    }
  }
  return working;
}

u32 PlayState::winners() const {
  const Card top = best();
  Cards cards = top;
  if (top & theirs) {
    const Cards group = group_of(top), suit = suit_of(top);
    cards = group & table();
    if (group & last_of(theirs & suit)) cards |= first_of(table() & suit & ~theirs) & doubtful;
  }
  u32 seats = 0;
  for (u32 seat = 0; seat < 4; ++seat) seats |= u32{(card_of(seat) & cards) != 0} << seat;
  return seats;
}

PlayState PlayState::next_trick(u32 winner) const {
  const Cards gone = table(), left = closed_up(theirs, gone);
  return {.own = {closed_up(own[0], gone), closed_up(own[1], gone)},
          .theirs = left,
          .doubtful = closed_up(doubtful, gone) & solver::suits_with(left),
          .trumps = trumps,
          .is_exact = is_exact,
          .leader = winner,
          .tricks_left = tricks_left - 1,
          .needed = needed - (winner % 2 == 0)};
}

u64 PlayState::hash() const {
  u64 sum = leader + 4 * static_cast<u64>(needed);
  for (const Cards cards : {own[0], own[1], theirs, doubtful}) sum = hash_combine(sum, cards);
  return sum ^ sum >> 32;
}

Cards canonical_form(const PlayState& state, Cards wests) {
  Cards form = 0;
  for (Cards tops = state.group_tops(); tops; tops &= tops - 1) {
    const Card top = first_of(tops);
    const Cards group = state.group_from(top);
    form |= top * spreads[count_in_suit(group, top)][count_in_suit(wests & group, top)];
  }
  return form;
}

void merge(Layouts& layouts) {
  const auto is_before = [](const Layout& a, const Layout& b) { return a.wests < b.wests; };
  if (!std::is_sorted(layouts.begin(), layouts.end(), is_before))
    std::sort(layouts.begin(), layouts.end(), is_before);
  std::size_t size = 0;
  for (const Layout layout : layouts) {
    if (size && layouts[size - 1].wests == layout.wests)
      layouts[size - 1].weight += layout.weight;
    else
      layouts[size++] = layout;
  }
  layouts.resize(size);
}

u64 weight_of(const Layouts& layouts) {
  u64 sum = 0;
  for (const Layout& layout : layouts) sum += layout.weight;
  return sum;
}

bool has(const Layouts& layouts, Cards wests) {
  const auto found = std::partition_point(layouts.begin(), layouts.end(),
                                          [=](const Layout& one) { return one.wests < wests; });
  return found != layouts.end() && found->wests == wests;
}

Layouts allowing(const PlayState& state, Cards group, const Layouts& layouts) {
  const Cards flip = state.turn() == east ? state.theirs : 0;
  const Cards obliged = group & state.led_suit() ? 0 : state.led_suit();
  Layouts some;
  for (const Layout& layout : layouts) {
    const Cards hand = layout.wests ^ flip;
    if (!(hand & group) || (hand & obliged)) continue;
    if (some.empty()) some.reserve(layouts.size());
    some.push_back(layout);
  }
  return some;
}

u64 remove_lost(Layouts& alive, const Layouts& tried, const Layouts& won) {
  if (tried.size() == won.size()) return 0;
  u64 loss = 0;
  std::size_t size = 0, in_tried = 0, in_won = 0;
  for (const Layout layout : alive) {
    const bool is_tried = in_tried < tried.size() && tried[in_tried].wests == layout.wests;
    const bool is_won = in_won < won.size() && won[in_won].wests == layout.wests;
    in_tried += is_tried;
    in_won += is_won;
    if (is_tried && !is_won)
      loss += layout.weight;
    else
      alive[size++] = layout;
  }
  alive.resize(size);
  return loss;
}

TrickTransition::TrickTransition(const PlayState& state, const Layouts& layouts)
    : earlier_(layouts) {
  // A later group of a suit that was played to, and the earlier groups that run together in it.
  struct Group {
    Cards earlier;
    Card top;
    u32 size, played_by_west;
  };
  std::array<Group, 2 * ranks> groups;
  u32 count = 0;
  const Cards gone = state.table(), suits = solver::suits_with(gone);
  for (Cards tops = state.group_tops() & suits; tops; tops &= tops - 1) {
    const Card old_top = first_of(tops);
    const Cards group = state.group_from(old_top);
    const u32 size = count_in_suit(group & ~gone, old_top);
    if (!size) continue;
    const Card top = old_top >> count_in_suit(gone & suit_of(old_top) & (old_top - 1), old_top);
    if (state.is_exact || !count || groups[count - 1].top << groups[count - 1].size != top)
      groups[count++] = {0, top, 0, 0};
    groups[count - 1].earlier |= group;
    groups[count - 1].size += size;
    groups[count - 1].played_by_west += (group & state.card_of(west)) != 0;
  }
  images_.reserve(layouts.size());
  later_.reserve(layouts.size());
  for (const Layout& layout : layouts) {
    Cards image = layout.wests & ~suits;
    for (u32 number = 0; number < count; ++number) {
      const auto& [earlier, top, size, played_by_west] = groups[number];
      image |= top * spreads[size][count_in_suit(layout.wests & earlier, top) - played_by_west];
    }
    images_.push_back(image);
    later_.push_back({image, layout.weight});
  }
  merge(later_);
}

Layouts TrickTransition::leading_to(const Layouts& some) const {
  if (some.size() == later_.size()) return earlier_;
  Layouts found;
  for (std::size_t place = 0; place < earlier_.size(); ++place)
    if (has(some, images_[place])) found.push_back(earlier_[place]);
  return found;
}

}  // namespace redouble::single_dummy

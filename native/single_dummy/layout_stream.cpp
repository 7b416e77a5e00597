// Draws a shape, then a holding in each suit, and thins the hands by their points.
//
// Weights are only multiplied as fractions, and added as whole numbers, so every machine agrees.
#include "single_dummy/layout_stream.hpp"

#include "common/random.hpp"

namespace redouble::single_dummy {
namespace {

constexpr double heaviest = 1 << 30;
// For each card that a defender holds and has denied.
constexpr double false_card = 1.0 / 4;
constexpr u64 usual_weight = 16, draws_for_level = 32;
// The fractions of the square roots of the first primes, whose multiples are evenly spread.
constexpr std::array<u64, 6> strides = {golden_ratio,          0x6a09'e667'f3bc'c908,
                                        0xbb67'ae85'84ca'a73b, 0xa54f'f53a'5f1d'36f1,
                                        0x510e'527f'ade6'82d1, 0x9b05'688c'2b3e'6c1f};

u64 whole_weight(double share) { return static_cast<u64>(share * heaviest) + 1; }

u32 points_of(u32 cards) {
  return 4 * (cards >> 12 & 1) + 3 * (cards >> 11 & 1) + 2 * (cards >> 10 & 1) + (cards >> 9 & 1);
}

template <class Entry>
const Entry& entry_at(const std::vector<Entry>& entries, u64 place) {
  return *std::partition_point(entries.begin(), entries.end(),
                               [=](const Entry& entry) { return entry.end <= place; });
}

}  // namespace

LayoutStream::LayoutStream(const Prior& prior, const Course& start, const Course& course, u64 seed)
    : prior_(prior), seed_(seed) {
  for (u32 suit = 0; suit < 4; ++suit) list_holdings(suit, start, course);
  list_shapes(static_cast<u32>(course.state().tricks_left));
  u64 sum = 0;
  for (u64 draws = 0; draws < draws_for_level; ++draws) sum += whole_weight(draw().second);
  level_ = std::min(1.0, static_cast<double>(2 * sum / draws_for_level) / heaviest);
}

void LayoutStream::list_holdings(u32 suit, const Course& start, const Course& course) {
  const PlayState& state = course.state();
  const u32 shift = suit * suit_bits;
  const Cards cards = course.view.suit_for(suit), unseen = state.theirs & cards & ~state.table();
  const Cards free = (course.voids[0] | course.voids[1]) >> shift & 1 ? 0 : unseen;
  const Cards known = (state.card_of(west) & cards) | (course.voids[1] >> shift & 1 ? unseen : 0);
  const u32 real_unseen = holding(course.view.real(unseen), suit);

  // Restricted choice: of equal cards, a defender might have played any.
  std::vector<u32> groups;
  for (Cards rest = start.state().theirs & cards & ~start.state().table(); rest;) {
    const Cards equals = rest & start.equals_of(first_of(rest));
    groups.push_back(holding(start.view.real(equals), suit));
    rest ^= equals;
  }

  std::vector<std::pair<Holding, double>> found;
  double most = 0;
  for (Cards part = free;; part = (part - 1) & free) {
    const u32 held = holding(course.view.real((part | known) & unseen), suit);
    const u32 dealt = held | holding(course.spent[0], suit);
    double weight = prior_.by_holding[suit * holdings + dealt];
    for (const u32 defender : {0u, 1u}) {
      const u32 own = defender ? real_unseen ^ held : held;
      for (u32 lies = own & holding(course.denied[defender], suit); lies; lies &= lies - 1)
        weight *= false_card;
      for (const u32 group : groups) {
        const u32 played = bit_tables.length[group & holding(course.spent[defender], suit)];
        weight /= bit_tables.choose[played + bit_tables.length[group & own]][played];
      }
    }
    found.push_back({{part | known, points_of(dealt), 0}, weight});
    most = std::max(most, weight);
    if (!part) break;
  }
  for (auto [one, weight] : found) {
    std::vector<Holding>& list = holdings_[suit][count_in_suit(one.cards, first_of(cards))];
    one.end = (list.empty() ? 0 : list.back().end) + whole_weight(weight / most);
    list.push_back(one);
  }
}

void LayoutStream::list_shapes(u32 size) {
  std::vector<double> weights;
  for (u32 a = 0; a <= size; ++a) {
    for (u32 b = 0; !holdings_[0][a].empty() && a + b <= size; ++b) {
      for (u32 c = 0; !holdings_[1][b].empty() && a + b + c <= size; ++c) {
        const std::array lengths{a, b, c, size - a - b - c};
        if (holdings_[2][c].empty() || holdings_[3][lengths[3]].empty()) continue;
        Shape shape{};
        double weight = 1;
        for (u32 suit = 0; suit < 4; ++suit) {
          shape.lengths[suit] = static_cast<u8>(lengths[suit]);
          weight *= static_cast<double>(holdings_[suit][lengths[suit]].back().end);
        }
        shapes_.push_back(shape);
        weights.push_back(weight);
      }
    }
  }
  require(!shapes_.empty(), "no layout fits the play");
  const double most = *std::max_element(weights.begin(), weights.end());
  u64 end = 0;
  for (std::size_t place = 0; place < shapes_.size(); ++place)
    shapes_[place].end = end += whole_weight(weights[place] / most);
}

u64 LayoutStream::fraction(u32 axis, u64 whole) const {
  return multiply_wide(scramble(seed_, axis) + count_ * strides[axis], whole).high;
}

std::pair<Cards, double> LayoutStream::draw() {
  ++count_;
  const Shape& shape = entry_at(shapes_, fraction(0, shapes_.back().end));
  Cards cards = 0;
  u32 points = 0;
  for (u32 suit = 0; suit < 4; ++suit) {
    const std::vector<Holding>& list = holdings_[suit][shape.lengths[suit]];
    const Holding& one = entry_at(list, fraction(suit + 1, list.back().end));
    cards |= one.cards;
    points += one.points;
  }
  return {cards, prior_.by_points[points]};
}

Layout LayoutStream::next() {
  for (;;) {
    const auto [cards, weight] = draw();
    const double share = weight / level_;
    if (share >= 1) return {cards, static_cast<u64>(share * usual_weight)};
    if (fraction(5, whole_weight(1)) < whole_weight(share)) return {cards, usual_weight};
  }
}

}  // namespace redouble::single_dummy

#include "reading/hand_scores.hpp"

#include <algorithm>
#include <cstring>

#include "common/random.hpp"

namespace redouble::reading {

Scale::Scale(std::span<const u8> parts, std::vector<u32> odds, std::vector<i32> sums)
    : parts_(4 * holdings), odds_(std::move(odds)), sums_(std::move(sums)) {
  require(parts.size() == parts_.size() * count_number, "wrong number of counts");
  require(!odds_.empty() && !sums_.empty(), "empty scale");
  for (std::size_t row = 0; row < parts_.size(); ++row) {
    std::copy_n(&parts[row * count_number], count_number, parts_[row].begin());
  }
}

HandScores::HandScores(std::shared_ptr<Scale> scale, std::span<const i32> terms,
                       std::vector<JointTerm> joint)
    : scale_(std::move(scale)), terms_(4 * count_number * count_values), joint_(std::move(joint)) {
  for (const JointTerm& term : joint_) {
    require(term.side < 2 && term.parts.size() == 4 * holdings && !term.scores.empty(),
            "bad joint term");
  }
  require(terms.size() == terms_.size() * kinds, "wrong number of terms");
  std::memcpy(terms_.data(), terms.data(), terms.size_bytes());
}

i32 HandScores::sum(i32 one, i32 other) const {
  const auto gap = static_cast<std::size_t>(std::abs(one - other));
  return std::max(one, other) + scale_->sums_[std::min(gap, scale_->sums_.size() - 1)];
}

i32 HandScores::score(u32 seat, Hand hand) const {
  Scale::Counts counts{};
  for (u32 suit = 0; suit < 4; ++suit) {
    const auto& parts = scale_->parts_[suit * holdings + holding(hand, suit)];
    for (u32 i = 0; i < counts.size(); ++i) counts[i] = static_cast<u8>(counts[i] + parts[i]);
  }
  const Kinds* terms = &terms_[seat * count_number * count_values];
  Kinds totals{};
  for (u32 i = 0; i < count_number; ++i, terms += count_values) {
    const Kinds& term = terms[counts[i] % count_values];
    for (u32 kind = 0; kind < kinds; ++kind) totals[kind] += term[kind];
  }
  return sum(sum(totals[0], totals[1]), sum(totals[2], totals[3]));
}

i32 HandScores::joint_score(std::span<const Hand, 4> deal) const {
  i32 total = 0;
  for (const auto& [side, parts, scores] : joint_) {
    std::size_t place = 0;
    for (u32 suit = 0; suit < 4; ++suit) {
      place += parts[suit * holdings + holding(deal[side], suit)];
      place += parts[suit * holdings + holding(deal[side + 2], suit)];
    }
    total += scores[std::min(place, scores.size() - 1)];
  }
  return total;
}

i32 HandScores::score(std::span<const Hand, 4> deal) const {
  i32 total = joint_score(deal);
  for (u32 seat = 0; seat < 4; ++seat) total += score(seat, deal[seat]);
  return total;
}

void HandScores::walk(std::span<Hand, 4> deal, Hand known, u32 steps, i32 first_share,
                      i32 last_share, u64 seed) const {
  struct Place {
    Hand card;
    u32 seat;
  };
  // Seat by seat, so that the places of the other seats' cards are one run, round the end.
  std::array<Place, hand_bits> places;
  std::array<u32, 5> starts{};
  std::array<i32, 4> scores{};
  u32 size = 0;
  for (u32 seat = 0; seat < 4; ++seat) {
    for (Hand rest = deal[seat] & ~known; rest != 0; rest &= rest - 1) {
      require(size < places.size(), "a card is dealt twice");
      places[size++] = {rest & (0 - rest), seat};
    }
    starts[seat + 1] = size;
    if (size > starts[seat]) scores[seat] = score(seat, deal[seat]);
  }
  if (size == 0 || places[0].seat == places[size - 1].seat) return;
  Random random({scramble(seed, 1), scramble(seed, 2), scramble(seed, 3), scramble(seed, 4)});
  const std::vector<u32>& odds = scale_->odds_;
  i32 joint = joint_score(deal);
  for (u32 step = 1; step <= steps; ++step) {
    Place& one = places[random.below(size)];
    const u32 end = starts[one.seat + 1];
    const u64 place = end + random.below(size - (end - starts[one.seat]));
    Place& other = places[place < size ? place : place - size];
    const auto exchange = [&] {
      deal[one.seat] ^= one.card | other.card;
      deal[other.seat] ^= one.card | other.card;
    };
    exchange();
    const i32 first = score(one.seat, deal[one.seat]), second = score(other.seat, deal[other.seat]);
    const i32 together = joint_score(deal);
    const i32 before = scores[one.seat] + scores[other.seat] + joint;
    const i64 share = first_share + i64{last_share - first_share} * step / steps;
    const i64 loss = (before - first - second - together) * share / whole_share;
    if (loss > 0 &&
        random.word() >> 32 >= odds[std::min(static_cast<std::size_t>(loss), odds.size() - 1)]) {
      exchange();
      continue;
    }
    scores[one.seat] = first;
    scores[other.seat] = second;
    joint = together;
    std::swap(one.card, other.card);
  }
}

}  // namespace redouble::reading

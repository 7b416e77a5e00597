// The search's inner operations for any processor. They define what avx2_path.hpp must give.
#pragma once

#include <algorithm>
#include <cstring>

#include "solver/move_ordering.hpp"
#include "solver/transposition_table.hpp"

namespace redouble::solver {

// The `Path` of `AlphaBeta` in plain C++.
struct PortablePath {
  static REDOUBLE_INLINE int count(Cards cards) {
    cards -= (cards >> 1) & 0x5555'5555'5555'5555;
    cards = (cards & 0x3333'3333'3333'3333) + ((cards >> 2) & 0x3333'3333'3333'3333);
    cards = (cards + (cards >> 4)) & 0x0f0f'0f0f'0f0f'0f0f;
    return static_cast<int>((cards * 0x0101'0101'0101'0101) >> 56);
  }

  static REDOUBLE_INLINE Cards first_few(Cards cards, int how_many) {
    Cards rest = cards;
    while (how_many-- > 0) rest &= rest - 1;
    return cards ^ rest;
  }

  // Puts the suits of `all` end to end.
  static REDOUBLE_INLINE u64 pack(Cards cards, Cards all) {
    u64 bits = 0;
    for (u32 shift = hand_bits; shift != 0;) {
      shift -= suit_bits;
      bits = bits << std::countr_one(all >> shift) | (cards >> shift & first_suit);
    }
    return bits;
  }

  static REDOUBLE_INLINE Cards unpack(u64 bits, Cards all) {
    Cards cards = 0;
    for (u32 shift = 0; shift < hand_bits; shift += suit_bits) {
      cards |= (bits & first_suit) << shift;
      bits >>= std::countr_one(all >> shift);
    }
    return cards & all;
  }

  // Writes the hands' shapes after a trick, from its winner on. Gives what it takes from `lengths`.
  static REDOUBLE_INLINE Lengths shorten(const Ending& ending, Cards played, u32 winner,
                                         std::array<SuitCounts, 4>& shapes) {
    Lengths taken = 0;
    for (u32 seat = 0; seat < 4; ++seat) {
      const Card card = played & ending.hands[seat];
      taken |= Lengths{1} << length_bits * seat << suit_shift(card);
      shapes[(seat - winner) % 4] = one_less(ending.shapes[seat], suit_of(card));
    }
    return taken;
  }

  // Closes the gaps that a trick leaves between the cards, and opens them again.
  class Gaps {
   public:
    REDOUBLE_INLINE Gaps(Cards played, Cards /* before */, Cards /* after */) {
      for (Cards& moved : moved_) {
        const Card card = last_of(played);
        played ^= card;
        moved = suit_of(card) & (0 - card);
      }
    }

    REDOUBLE_INLINE Cards close(Cards cards) const {
      for (const Cards moved : moved_) cards = (cards & ~moved) | ((cards >> 1) & moved);
      return cards;
    }

    REDOUBLE_INLINE Cards open(Cards cards) const {
      for (u32 turn = 4; turn-- > 0;) cards += cards & moved_[turn];
      return cards;
    }

   private:
    std::array<Cards, 4> moved_;
  };

  // A bit for each of the bucket's proofs that fits and answers the target.
  template <class Word>
  static REDOUBLE_INLINE u32 matches(const Bucket<Word>& bucket, Holders<Word> holders,
                                     int target) {
    u32 found = 0;
    for (u32 place = 0; place < bucket.size; ++place) {
      const Word moved = (bucket.opponents[place] ^ holders.opponents) |
                         (bucket.late_seats[place] ^ holders.late_seats);
      const int bound = bucket.bounds[place];
      const bool answers = (bound > 2 * target) | ((bound < 0) & (bound > -2 * target));
      found |= static_cast<u32>(answers & !(moved & bucket.relevant_cards[place])) << place;
    }
    return found;
  }

  class LeadOrder {
   public:
    REDOUBLE_INLINE LeadOrder(const Ending& ending, Cards trumps, Cards choices, Card hash_move)
        : cards_(leads::by_kind(choices)) {
      const auto rows = leads::suit_rows(ending, trumps);
      Units shared = leads::weights[leads::target_row(ending)].shared;
      std::array<Units, 4> own{};
      for (u32 suit = 0; suit < 4; ++suit) {
        for (const u64 numbers : rows) {
          const leads::Row& row = leads::weights[static_cast<u16>(numbers >> suit_bits * suit)];
          add(own[suit], row.own);
          add(shared, row.shared);
        }
      }
      for (Units& units : own) add(units, shared);
      for (u32 lead = 0; lead < keys_.size(); ++lead) {
        const bool is_change = !(leads::cards_with_key(cards_, lead) & hash_move);
        const u32 cost =
            clipped_sum(own[lead % 4], lead / 4) + is_change * u32{leads::cost_of_change};
        keys_[lead] = static_cast<u16>(cost << leads::number_bits | lead);
      }
    }

    // Nothing, if no lead of the four kinds is left.
    REDOUBLE_INLINE Card best_of(Cards untried) const {
      constexpr u32 worst_key = UINT16_MAX;
      u32 best = worst_key;
      for (u32 lead = 0; lead < keys_.size(); ++lead) {
        const bool is_gone = !(leads::cards_with_key(cards_, lead) & untried);
        best = std::min(best, keys_[lead] | static_cast<u32>(only_if(is_gone, worst_key)));
      }
      return leads::cards_with_key(cards_, best) & untried;
    }

   private:
    using Units = std::array<u8, leads::unit_count>;

    static REDOUBLE_INLINE void add(Units& units, const Units& more) {
      for (u32 unit = 0; unit < units.size(); ++unit)
        units[unit] = static_cast<u8>(units[unit] + more[unit]);
    }

    static REDOUBLE_INLINE u32 clipped_sum(const Units& units, u32 kind) {
      static_assert(leads::zero == 128, "a unit's top bit tells on which side of zero it is");
      constexpr u64 each_byte = 0x0101 * each_suit, odd_bytes = 0x0100 * each_suit;
      u64 bytes;
      std::memcpy(&bytes, &units[kind * leads::units_per_kind], sizeof bytes);
      const u64 kept = ((bytes >> 7 & each_byte) ^ odd_bytes) * UINT8_MAX;
      bytes = (bytes & kept) | (leads::zero * each_byte & ~kept);
      const u64 pairs = (bytes & UINT8_MAX * each_suit) + (bytes >> 8 & UINT8_MAX * each_suit);
      return static_cast<u32>(pairs * each_suit >> 3 * suit_bits);
    }

    std::array<Cards, leads::kinds> cards_;
    std::array<u16, leads::count> keys_;
  };
};

}  // namespace redouble::solver

// The search's inner operations for any processor. They define what avx2_path.hpp must give.
#pragma once

#include <algorithm>

#include "cache.hpp"
#include "leads.hpp"

namespace redouble::solver {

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
    for (u32 shift = 64; shift != 0;) {
      shift -= 16;
      bits = bits << std::countr_one(all >> shift) | (cards >> shift & first_suit);
    }
    return bits;
  }

  static REDOUBLE_INLINE Cards unpack(u64 bits, Cards all) {
    Cards cards = 0;
    for (u32 shift = 0; shift < 64; shift += 16) {
      cards |= (bits & first_suit) << shift;
      bits >>= std::countr_one(all >> shift);
    }
    return cards & all;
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

  // A bit for each of the shelf's proofs that fits and answers the target.
  template <class Word>
  static REDOUBLE_INLINE u32 matches(const Shelf<Word>& shelf, Holders<Word> holders, int target) {
    u32 found = 0;
    for (u32 place = 0; place < shelf.places; ++place) {
      const Word moved = (shelf.opponents[place] ^ holders.opponents) |
                         (shelf.late_seats[place] ^ holders.late_seats);
      const int bound = shelf.bounds[place];
      const bool answers = (bound > 2 * target) | ((bound < 0) & (bound > -2 * target));
      found |= static_cast<u32>(answers & !(moved & shelf.deciders[place])) << place;
    }
    return found;
  }

  class LeadOrder {
   public:
    REDOUBLE_INLINE LeadOrder(const Ending& ending, Cards trumps, Cards choices, Card last_good)
        : cards_(leads::by_kind(choices)) {
      const auto rows = leads::suit_rows(ending, trumps);
      Units shared = leads::weights[leads::target_row(ending)].shared;
      std::array<Units, 4> own{};
      for (u32 suit = 0; suit < 4; ++suit) {
        for (const u64 numbers : rows) {
          const leads::Row& row = leads::weights[static_cast<u16>(numbers >> 16 * suit)];
          add(own[suit], row.own);
          add(shared, row.shared);
        }
      }
      for (u32 suit = 0; suit < 4; ++suit) {
        add(own[suit], shared);
        clip(own[suit]);
      }
      for (u32 lead = 0; lead < keys_.size(); ++lead) {
        const bool is_change = !(leads::cards_with_key(cards_, lead) & last_good);
        const u32 cost = sum(own[lead % 4], lead / 4) + is_change * u32{leads::cost_of_change};
        keys_[lead] = static_cast<u16>(cost << 4 | lead);
      }
    }

    // Nothing, if no lead of the four kinds is left.
    REDOUBLE_INLINE Card best_of(Cards untried) const {
      u32 best = 0xffff;
      for (u32 lead = 0; lead < keys_.size(); ++lead) {
        const bool is_gone = !(leads::cards_with_key(cards_, lead) & untried);
        best = std::min(best, keys_[lead] | static_cast<u32>(only_if(is_gone, 0xffff)));
      }
      return leads::cards_with_key(cards_, best) & untried;
    }

   private:
    using Units = std::array<u8, leads::unit_count>;

    static REDOUBLE_INLINE void add(Units& units, const Units& more) {
      for (u32 unit = 0; unit < units.size(); ++unit)
        units[unit] = static_cast<u8>(units[unit] + more[unit]);
    }

    static REDOUBLE_INLINE void clip(Units& units) {
      static constexpr auto bounds = [] {
        std::array<Units, 2> both{};
        for (u32 unit = 0; unit < leads::unit_count; ++unit) {
          both[0][unit] = unit % 2 ? 0 : leads::zero;
          both[1][unit] = unit % 2 ? leads::zero : 255;
        }
        return both;
      }();
      for (u32 unit = 0; unit < units.size(); ++unit)
        units[unit] = std::min(std::max(units[unit], bounds[0][unit]), bounds[1][unit]);
    }

    static REDOUBLE_INLINE u32 sum(const Units& units, u32 kind) {
      const u64 bytes = std::bit_cast<std::array<u64, leads::kinds>>(units)[kind];
      const u64 pairs = (bytes & 255 * each_suit) + (bytes >> 8 & 255 * each_suit);
      return static_cast<u32>(pairs * each_suit >> 48);
    }

    std::array<Cards, leads::kinds> cards_;
    std::array<u16, 4 * leads::kinds> keys_;
  };
};

}  // namespace redouble::solver

// Draws one or two hands from a counted set. Python builds the tables.
//
// A pattern fixes the hands' shapes, and its hands are numbered from 0. One random number
// picks a pair, and is taken apart against the same counts that were added up to number them:
// into the two halves of the pack, then suits, then cards.
// A key packs the totals that are tracked, and keys add up across suits.
#pragma once

#include <algorithm>
#include <vector>

#include "generator/alias_table.hpp"
#include "generator/lanes.hpp"

namespace redouble::generator {

// One placing of a suit's significant cards, with so many spot cards for each hand.
struct SuitRow {
  u32 first_number;  // within its group
  u32 significant[2];
  u32 spots[2];
};

// One suit's placings. A column is a pair of lengths; a group is a column with a key.
struct SuitTable {
  u32 spot_cards = 0;
  u32 key_count = 0;
  std::vector<u32> counts;      // by group
  std::vector<u32> first_rows;  // by group, and one more
  std::vector<SuitRow> rows;
};

// Two suits. A row is a column for each.
struct HalfTable {
  std::array<SuitTable, 2> suits;
  std::vector<u32> keys;
  std::vector<std::array<u32, 2>> columns;  // by row
  std::vector<u64> counts;                  // by row and key
  // The pairs of suit keys that make up each key, as places in the suits' own lists.
  std::vector<u32> first_pairs;
  std::vector<std::array<u16, 2>> pairs;
};

// How the minors may complete the majors.
struct Completion {
  u32 minor_row;
  u32 mask;
};

struct Pattern {
  u32 major_row;
  u32 completion;
};

// The step that deals the stacked seats.
struct StackedHands {
  std::array<u32, 2> seats;  // the same seat twice when only one is stacked
  AliasTable alias;
  std::vector<Pattern> patterns;
  std::vector<u64> pattern_counts;
  HalfTable majors, minors;
  std::vector<Completion> completions;
  std::vector<u64> completion_counts;  // by completion and major key
  std::vector<u8> masks;               // by mask and whole key: 1 where allowed
  std::size_t key_count = 0;

  template <class Bits>
  REDOUBLE_INLINE void deal(Lanes& lanes, Random& random) const {
    // Step by step across the lanes, so that their cache misses and divisions overlap.
    const u32 size = lanes.size;
    std::array<u32, lane_count> picks;
    std::array<u64, lane_count> numbers;
    std::array<Pattern, lane_count> chosen;
    std::array<std::array<HalfChoice, lane_count>, 2> halves;
    for (u32 lane = 0; lane < size; ++lane) picks[lane] = alias.draw(random);
    for (u32 lane = 0; lane < size; ++lane) {
      chosen[lane] = patterns[picks[lane]];
      numbers[lane] = random.below(pattern_counts[picks[lane]]);
    }
    for (u32 lane = 0; lane < size; ++lane) {
      split_pack(chosen[lane], numbers[lane], halves[0][lane], halves[1][lane]);
    }
    for (u32 half = 0; half < 2; ++half) {
      const HalfTable& table = half == 0 ? majors : minors;
      std::array<std::array<SuitChoice, lane_count>, 2> suits;
      for (u32 lane = 0; lane < size; ++lane) {
        split_half(table, halves[half][lane], suits[0][lane], suits[1][lane]);
      }
      for (u32 which = 0; which < 2; ++which) {
        for (u32 lane = 0; lane < size; ++lane) {
          const auto cards = place_suit<Bits>(table.suits[which], suits[which][lane]);
          const u32 shift = suit_bits * (2 * half + which);
          lanes.hands[seats[0]][lane] |= Hand{cards[0]} << shift;
          lanes.hands[seats[1]][lane] |= Hand{cards[1]} << shift;
        }
      }
    }
  }

 private:
  struct HalfChoice {
    u32 row, key;
    u64 number;
  };
  struct SuitChoice {
    u32 group, number;
  };

  REDOUBLE_INLINE void split_pack(Pattern pattern, u64 number, HalfChoice& major,
                                  HalfChoice& minor) const {
    const std::size_t major_keys = majors.keys.size();
    const u64* starts = &majors.counts[pattern.major_row * major_keys];
    const u64* finishes = &completion_counts[pattern.completion * major_keys];
    u32 key = 0;
    for (; number >= starts[key] * finishes[key]; ++key) number -= starts[key] * finishes[key];
    major = {pattern.major_row, key, number / finishes[key]};
    number %= finishes[key];

    const Completion completion = completions[pattern.completion];
    const u8* allowed = &masks[completion.mask * key_count + majors.keys[key]];
    const u64* counts = &minors.counts[completion.minor_row * minors.keys.size()];
    for (key = 0;; ++key) {
      const u64 count = counts[key] * allowed[minors.keys[key]];
      if (number < count) break;
      number -= count;
    }
    minor = {completion.minor_row, key, number};
  }

  static REDOUBLE_INLINE void split_half(const HalfTable& table, HalfChoice choice,
                                         SuitChoice& first, SuitChoice& second) {
    const u32 first_base = table.columns[choice.row][0] * table.suits[0].key_count;
    const u32 second_base = table.columns[choice.row][1] * table.suits[1].key_count;
    const u32* first_counts = &table.suits[0].counts[first_base];
    const u32* second_counts = &table.suits[1].counts[second_base];
    u64 number = choice.number;
    for (const auto* pair = &table.pairs[table.first_pairs[choice.key]];; ++pair) {
      const u64 ways = second_counts[(*pair)[1]];
      const u64 count = first_counts[(*pair)[0]] * ways;
      if (number < count) {
        first = {first_base + (*pair)[0], static_cast<u32>(number / ways)};
        second = {second_base + (*pair)[1], static_cast<u32>(number % ways)};
        return;
      }
      number -= count;
    }
  }

  template <class Bits>
  static REDOUBLE_INLINE std::array<u32, 2> place_suit(const SuitTable& table, SuitChoice choice) {
    const SuitRow* row = &table.rows[table.first_rows[choice.group]];
    u32 span = table.first_rows[choice.group + 1] - table.first_rows[choice.group];
    while (span > 1) {
      const u32 half = span / 2;
      row += row[half].first_number <= choice.number ? half : 0;
      span -= half;
    }
    const u32 number = choice.number - row->first_number;
    const u32 ways = bit_tables.choose[Bits::length(table.spot_cards)][row->spots[0]];
    const u32 first =
        Bits::deposit_in_suit(nth_subset(row->spots[0], number % ways), table.spot_cards);
    const u32 second =
        Bits::deposit_in_suit(nth_subset(row->spots[1], number / ways), table.spot_cards & ~first);
    return {row->significant[0] | first, row->significant[1] | second};
  }
};

}  // namespace redouble::generator

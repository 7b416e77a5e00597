// The operations of portable_path.hpp, with the same results, for processors with AVX2 and BMI2.
#pragma once

#include <immintrin.h>

#include "solver/move_ordering.hpp"
#include "solver/transposition_table.hpp"

namespace redouble::solver {

// The `Path` of `AlphaBeta` that works on four hands or four proofs at once.
class Avx2Path {
  template <class Array>
  static REDOUBLE_INLINE __m256i load(const Array& array) {
    return _mm256_load_si256(reinterpret_cast<const __m256i*>(&array));
  }
  static REDOUBLE_INLINE __m128i load(const std::array<u32, 4>& array) {
    return _mm_load_si128(reinterpret_cast<const __m128i*>(&array));
  }
  static REDOUBLE_INLINE __m256i four_of(u64 bits) {
    return _mm256_set1_epi64x(static_cast<i64>(bits));
  }
  static REDOUBLE_INLINE __m128i four_of(u32 bits) {
    return _mm_set1_epi32(static_cast<i32>(bits));
  }

  // Word by word, because one wide load would wait for the four stores that have just written them.
  static REDOUBLE_INLINE __m256i gathered(const std::array<Cards, 4>& sets) {
    return _mm256_setr_epi64x(static_cast<i64>(sets[0]), static_cast<i64>(sets[1]),
                              static_cast<i64>(sets[2]), static_cast<i64>(sets[3]));
  }

  // All ones in each suit of each set that has none of `cards`.
  static REDOUBLE_INLINE __m256i suits_without(__m256i sets, Cards cards) {
    return _mm256_cmpeq_epi16(_mm256_and_si256(sets, four_of(cards)), _mm256_setzero_si256());
  }

  static REDOUBLE_INLINE __m128i answer(std::array<i8, 4> bytes, int target) {
    const __m128i bounds = _mm_cvtepi8_epi32(_mm_cvtsi32_si128(std::bit_cast<int>(bytes)));
    return _mm_cmpgt_epi32(bounds, _mm_sign_epi32(_mm_set1_epi32(2 * target), bounds));
  }

 public:
  static REDOUBLE_INLINE int count(Cards cards) { return static_cast<int>(_mm_popcnt_u64(cards)); }
  static REDOUBLE_INLINE Cards first_few(Cards cards, int how_many) {
    return _pdep_u64((u64{1} << how_many) - 1, cards);
  }
  static REDOUBLE_INLINE u64 pack(Cards cards, Cards all) { return _pext_u64(cards, all); }
  static REDOUBLE_INLINE Cards unpack(u64 bits, Cards all) { return _pdep_u64(bits, all); }

  static REDOUBLE_INLINE Lengths shorten(const Ending& ending, Cards played, u32 winner,
                                         std::array<SuitCounts, 4>& shapes) {
    const __m256i before = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&ending.shapes));
    const __m256i unplayed = suits_without(gathered(ending.hands), played);
    const __m256i after =
        _mm256_and_si256(before, _mm256_or_si256(unplayed, _mm256_srli_epi16(before, 1)));
    const __m256i order = _mm256_add_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                           _mm256_set1_epi32(static_cast<int>(2 * winner)));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(&shapes),
                        _mm256_permutevar8x32_epi32(after, order));
    const __m256i taken = _mm256_andnot_si256(
        unplayed, _mm256_setr_epi64x(each_suit, each_suit << length_bits,
                                     each_suit << 2 * length_bits, each_suit << 3 * length_bits));
    const __m128i halved =
        _mm_or_si128(_mm256_castsi256_si128(taken), _mm256_extracti128_si256(taken, 1));
    return static_cast<Lengths>(_mm_cvtsi128_si64(halved) | _mm_extract_epi64(halved, 1));
  }

  class Gaps {
   public:
    REDOUBLE_INLINE Gaps(Cards played, Cards before, Cards after)
        : kept_(before ^ played), after_(after) {}
    REDOUBLE_INLINE Cards close(Cards cards) const { return unpack(pack(cards, kept_), after_); }
    REDOUBLE_INLINE Cards open(Cards cards) const { return unpack(pack(cards, after_), kept_); }

   private:
    Cards kept_, after_;
  };

  static REDOUBLE_INLINE u32 matches(const Bucket<u32>& bucket, Holders<u32> holders, int target) {
    const __m128i moved =
        _mm_or_si128(_mm_xor_si128(load(bucket.opponents), four_of(holders.opponents)),
                     _mm_xor_si128(load(bucket.late_seats), four_of(holders.late_seats)));
    const __m128i fit =
        _mm_cmpeq_epi32(_mm_and_si128(moved, load(bucket.relevant_cards)), _mm_setzero_si128());
    return static_cast<u32>(
        _mm_movemask_ps(_mm_castsi128_ps(_mm_and_si128(fit, answer(bucket.bounds, target)))));
  }

  static REDOUBLE_INLINE u32 matches(const Bucket<u64>& bucket, Holders<u64> holders, int target) {
    const __m256i moved =
        _mm256_or_si256(_mm256_xor_si256(load(bucket.opponents), four_of(holders.opponents)),
                        _mm256_xor_si256(load(bucket.late_seats), four_of(holders.late_seats)));
    const __m256i fit = _mm256_cmpeq_epi64(_mm256_and_si256(moved, load(bucket.relevant_cards)),
                                           _mm256_setzero_si256());
    return static_cast<u32>(_mm256_movemask_pd(_mm256_castsi256_pd(fit)) &
                            _mm_movemask_ps(_mm_castsi128_ps(answer(bucket.bounds, target))));
  }

  // A vector has 64 bits for each kind of lead, and 16 of those for each suit.
  class LeadOrder {
   public:
    REDOUBLE_INLINE LeadOrder(const Ending& ending, Cards trumps, Cards choices, Card hash_move)
        : cards_(leads::by_kind(choices)), vector_(gathered(cards_)) {
      const auto [top_rows, length_rows] = leads::suit_rows(ending, trumps);
      __m256i own[4], shared = load(leads::weights[leads::target_row(ending)].shared);
      for (u32 suit = 0; suit < 4; ++suit) {
        const leads::Row& tops = leads::weights[static_cast<u16>(top_rows >> suit_bits * suit)];
        const leads::Row& lengths =
            leads::weights[static_cast<u16>(length_rows >> suit_bits * suit)];
        own[suit] = _mm256_add_epi8(load(tops.own), load(lengths.own));
        shared = _mm256_add_epi8(shared, _mm256_add_epi8(load(tops.shared), load(lengths.shared)));
      }
      const __m256i least = four_of(leads::zero * each_suit);
      const __m256i most = four_of((leads::zero << 8 | UINT8_MAX) * each_suit);
      __m256i costs = _mm256_and_si256(suits_without(vector_, hash_move),
                                       four_of(leads::cost_of_change * each_suit));
      for (int suit = 0; suit < 4; ++suit) {
        const __m256i units =
            _mm256_min_epu8(_mm256_max_epu8(_mm256_add_epi8(own[suit], shared), least), most);
        const __m256i sums = _mm256_sad_epu8(units, _mm256_setzero_si256());
        costs = _mm256_add_epi16(costs, _mm256_slli_epi64(sums, int{suit_bits} * suit));
      }
      const __m256i numbers =
          _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
      keys_ = _mm256_or_si256(_mm256_slli_epi16(costs, leads::number_bits), numbers);
    }

    REDOUBLE_INLINE Card best_of(Cards untried) const {
      const __m256i keys = _mm256_or_si256(keys_, suits_without(vector_, untried));
      const __m128i halved =
          _mm_min_epu16(_mm256_castsi256_si128(keys), _mm256_extracti128_si256(keys, 1));
      const u32 best = static_cast<u32>(_mm_cvtsi128_si32(_mm_minpos_epu16(halved)));
      return leads::cards_with_key(cards_, best) & untried;
    }

   private:
    std::array<Cards, leads::kinds> cards_;
    __m256i vector_, keys_;
  };
};

}  // namespace redouble::solver

// The transposition table: the proofs found so far, filed under their suit lengths.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "solver/ending.hpp"

namespace redouble::solver {

constexpr u32 bucket_number_bits = 32 - card_code_bits;

constexpr u32 any_chain = 1 << bucket_number_bits;

// Who holds each card of an ending, a bit a card.
template <class Word>
struct Holders {
  Word opponents;
  Word late_seats;
};

// Four proofs side by side, to be compared at once. With 32-bit words it fills one cache line.
template <class Word>
struct alignas(cache_line) Bucket {
  static constexpr u32 size = 4;

  std::array<Word, size> opponents;
  std::array<Word, size> late_seats;
  std::array<Word, size> relevant_cards;
  // In an overflow bucket: how many older ones lie right before it.
  Lengths lengths;
  // 2t + 1 if targets up to t are made, 1 - 2t if targets from t on fail, 0 for an empty place.
  std::array<i8, size> bounds;
  // The newest overflow bucket.
  u32 overflow : bucket_number_bits;
  // The code of the last lead that made its target.
  u32 hash_move : card_code_bits;
};

// A hash index from suit lengths to buckets. `Word` has a bit for each card of an ending.
template <class Word>
class TranspositionTable {
 public:
  // An overflow of `longest_chain` buckets, a power of two, loses its older half.
  TranspositionTable(std::size_t memory_bytes, u32 longest_chain);

  void clear();
  std::size_t bytes() const;
  // A full table starts afresh.
  void store(Lengths lengths, Holders<Word> holders, Word relevant_cards, int bound, Card lead);

  // The bucket for these lengths, or an empty one.
  REDOUBLE_INLINE const Bucket<Word>& bucket(Lengths lengths) const {
    return buckets_[index_[slot(lengths)]];
  }
  REDOUBLE_INLINE const Bucket<Word>& overflow(const Bucket<Word>& bucket) const {
    return buckets_[bucket.overflow];
  }

 private:
  REDOUBLE_INLINE std::size_t slot(Lengths lengths) const {
    std::size_t slot = hashed(lengths) >> shift_;
    while (only_if(index_[slot] != 0, buckets_[index_[slot]].lengths ^ lengths))
      slot = (slot + 1) & (index_.size() - 1);
    return slot;
  }

  void make_index(std::size_t slots);
  void grow_index();
  bool make_room(Bucket<Word>& home);

  std::vector<u32> index_;
  std::size_t slot_limit_;
  std::size_t slots_used_ = 0;
  u32 shift_ = 0;
  // Bucket 0 stays empty. Memory is touched only as it is used.
  std::unique_ptr<Bucket<Word>[]> buckets_;
  u32 bucket_limit_, longest_chain_;
  u32 buckets_used_ = 1;
};

}  // namespace redouble::solver

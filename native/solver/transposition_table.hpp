// The proofs found so far, filed under their suit lengths.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "solver/ending.hpp"

namespace redouble::solver {

// Who holds each card of an ending, a bit a card.
template <class Word>
struct Holders {
  Word opponents;
  Word late_seats;
};

// Four proofs side by side, to be compared at once. With 32-bit words it fills one cache line.
template <class Word>
struct alignas(64) Shelf {
  static constexpr u32 places = 4;

  std::array<Word, places> opponents;
  std::array<Word, places> late_seats;
  std::array<Word, places> deciders;
  // In an overflow shelf: how many older ones lie right before it.
  Lengths lengths;
  // 2t + 1 if targets up to t are made, 1 - 2t if targets from t on fail, 0 for an empty place.
  std::array<i8, places> bounds;
  // The newest overflow shelf.
  u32 overflow : 26;
  // The code of the last lead that made its target.
  u32 lead : 6;
};

template <class Word>
class Cache {
 public:
  explicit Cache(std::size_t memory_bytes);

  void clear();
  std::size_t bytes() const;
  // A full cache starts afresh.
  void store(Lengths lengths, Holders<Word> holders, Word deciders, int bound, Card lead);

  // The shelf for these lengths, or an empty one.
  REDOUBLE_INLINE const Shelf<Word>& shelf(Lengths lengths) const {
    return shelves_[index_[slot(lengths)]];
  }
  REDOUBLE_INLINE const Shelf<Word>& overflow(const Shelf<Word>& shelf) const {
    return shelves_[shelf.overflow];
  }

 private:
  REDOUBLE_INLINE std::size_t slot(Lengths lengths) const {
    std::size_t slot = hashed(lengths) >> shift_;
    while (only_if(index_[slot] != 0, shelves_[index_[slot]].lengths ^ lengths))
      slot = (slot + 1) & (index_.size() - 1);
    return slot;
  }

  void make_index(std::size_t slots);
  void grow_index();
  bool make_room(Shelf<Word>& home);

  std::vector<u32> index_;
  std::size_t slot_limit_;
  std::size_t slots_used_ = 0;
  u32 shift_ = 0;
  // Shelf 0 stays empty. Memory is touched only as it is used.
  std::unique_ptr<Shelf<Word>[]> shelves_;
  u32 shelf_limit_;
  u32 shelves_used_ = 1;
};

}  // namespace redouble::solver

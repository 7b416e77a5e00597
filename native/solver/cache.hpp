// The proofs found so far, filed under their suit lengths.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "ending.hpp"

namespace redouble::solver {

class Cache {
 public:
  static constexpr u32 block_size = 4;

  // Proofs side by side, to be compared at once. An empty place answers no target.
  struct alignas(64) Block {
    std::array<Cards, block_size> deciders;
    std::array<Cards, block_size> opponents;
    std::array<Cards, block_size> late_seats;
    // A bit for each target that the proof answers: from bit 0 up if made, else up to bit 15.
    std::array<u16, block_size> targets;
    u32 older;
    u32 used;
  };

  struct Shelf {
    Lengths lengths;
    u32 newest;
    u32 lead;
  };

  explicit Cache(std::size_t memory_bytes);

  void clear();
  std::size_t bytes() const;
  void store(const Ending& ending, Proof proof, Card lead);

  // The shelf for these lengths, or an empty one.
  REDOUBLE_INLINE Shelf& shelf(Lengths lengths) {
    std::size_t index = (lengths * 0x9e37'79b9'7f4a'7c15) >> shift_;
    while (shelves_[index].lengths != lengths && shelves_[index].lengths != 0)
      index = (index + 1) & last_shelf_;
    return shelves_[index];
  }

  template <class Path>
  REDOUBLE_INLINE Proof find(const Shelf& shelf, const Ending& ending) const {
    for (u32 index = shelf.newest; index != 0; index = blocks_[index].older) {
      const Block& block = blocks_[index];
      STAT(blocks);
      if (const u32 matches = Path::matches(block, ending)) {
        const u32 place = place_of(matches);
        return {block.deciders[place] | u64{block.targets[place]} << 63};
      }
    }
    return Proof::none();
  }

 private:
  void make_shelves(std::size_t count);
  void grow_shelves();

  std::vector<Shelf> shelves_;
  std::size_t last_shelf_ = 0;
  std::size_t shelves_used_ = 0;
  std::size_t shelf_limit_;
  u32 shift_ = 0;
  std::unique_ptr<Block[]> blocks_;
  u32 blocks_used_ = 1;
  u32 block_limit_;
};

}  // namespace redouble::solver

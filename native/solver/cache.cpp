#include "cache.hpp"

#include <algorithm>

namespace redouble::solver {
namespace {

constexpr std::size_t first_shelves = 1 << 12;

}  // namespace

Cache::Cache(std::size_t memory_bytes)
    : shelf_limit_(std::bit_floor(std::max<std::size_t>(memory_bytes / 8 / sizeof(Shelf), 16))),
      block_limit_(static_cast<u32>(
          std::clamp<std::size_t>(memory_bytes / 4 * 3 / sizeof(Block), 16, 1u << 30))) {
  blocks_.reset(new Block[block_limit_]);
  clear();
}

void Cache::make_shelves(std::size_t count) {
  shelves_.assign(count, Shelf{});
  last_shelf_ = count - 1;
  shift_ = static_cast<u32>(std::countl_zero(u64{last_shelf_}));
}

void Cache::clear() {
  make_shelves(std::min(first_shelves, shelf_limit_));
  shelves_used_ = 0;
  blocks_used_ = 1;
}

std::size_t Cache::bytes() const {
  return shelves_.size() * sizeof(Shelf) + blocks_used_ * sizeof(Block);
}

void Cache::grow_shelves() {
  if (shelves_.size() == shelf_limit_) return clear();
  const std::vector<Shelf> old = std::move(shelves_);
  make_shelves(std::min(4 * old.size(), shelf_limit_));
  for (const Shelf& kept : old)
    if (kept.lengths != 0) shelf(kept.lengths) = kept;
}

void Cache::store(const Ending& ending, Proof proof, Card lead) {
  if (blocks_used_ == block_limit_) clear();
  if (2 * shelves_used_ >= shelves_.size()) grow_shelves();
  Shelf& home = shelf(ending.lengths);
  if (home.lengths == 0) {
    home.lengths = ending.lengths;
    ++shelves_used_;
  }
  if (lead) home.lead = place_of(lead) + 1;
  if (home.newest == 0 || blocks_[home.newest].used == block_size) {
    blocks_[blocks_used_] = Block{};
    blocks_[blocks_used_].older = home.newest;
    home.newest = blocks_used_++;
  }
  Block& block = blocks_[home.newest];
  const u32 place = block_size - ++block.used;
  block.deciders[place] = proof.deciders();
  block.opponents[place] = ending.opponents();
  block.late_seats[place] = ending.late_seats();
  block.targets[place] =
      static_cast<u16>(proof.makes() ? (2u << ending.target) - 1 : 0xffffu << ending.target);
}

}  // namespace redouble::solver

#include "solver/transposition_table.hpp"

#include <algorithm>

namespace redouble::solver {
namespace {

constexpr std::size_t least_shelves = 16, most_shelves = 1 << 26;
// The index stays this sparse, so that a lookup seldom meets another shelf first.
constexpr std::size_t slots_per_shelf = 4;
constexpr std::size_t least_slots = 64, most_first_slots = 1 << 15;

template <class Array, class Value>
void push_front(Array& array, Value value) {
  const Array old = array;
  array = {value, old[0], old[1], old[2]};
}

}  // namespace

// What is left over lets the old index stand beside the new one while it grows.
template <class Word>
Cache<Word>::Cache(std::size_t memory_bytes)
    : slot_limit_(std::bit_floor(std::max(memory_bytes / 6 / sizeof(u32), least_slots))),
      shelf_limit_(static_cast<u32>(
          std::clamp(memory_bytes / 4 * 3 / sizeof(Shelf<Word>), least_shelves, most_shelves))) {
  shelves_.reset(new Shelf<Word>[shelf_limit_]);
  shelves_[0] = {};
  clear();
}

template <class Word>
void Cache<Word>::make_index(std::size_t slots) {
  index_.assign(std::min(slots, slot_limit_), 0);
  shift_ = static_cast<u32>(std::countl_zero(u64{index_.size() - 1}));
}

template <class Word>
void Cache<Word>::clear() {
  // Clearing costs no more than the last search did, or a batch of small endings would be slow.
  make_index(
      std::clamp(std::bit_ceil(slots_used_ * slots_per_shelf), least_slots, most_first_slots));
  slots_used_ = 0;
  shelves_used_ = 1;
}

template <class Word>
std::size_t Cache<Word>::bytes() const {
  return index_.size() * sizeof(u32) + shelves_used_ * sizeof(Shelf<Word>);
}

template <class Word>
void Cache<Word>::grow_index() {
  if (index_.size() == slot_limit_) return clear();
  const std::vector<u32> old = std::move(index_);
  make_index(4 * old.size());
  for (const u32 number : old)
    if (number != 0) index_[slot(shelves_[number].lengths)] = number;
}

// Moves a full shelf's proofs to its overflow, which doubles whenever it is full.
template <class Word>
bool Cache<Word>::make_room(Shelf<Word>& home) {
  const u32 count = home.overflow ? static_cast<u32>(overflow(home).lengths) + 1 : 0;
  u32 number = home.overflow + 1;
  if ((count & (count - 1)) == 0) {
    const u32 room = std::max(2 * count, 1u);
    if (room > shelf_limit_ - shelves_used_) return false;
    std::copy_n(&shelves_[number - count], count, &shelves_[shelves_used_]);
    number = shelves_used_ + count;
    shelves_used_ += room;
  }
  shelves_[number] = home;
  shelves_[number].lengths = count;
  home.overflow = number & (most_shelves - 1);
  home.bounds = {};
  return true;
}

template <class Word>
void Cache<Word>::store(Lengths lengths, Holders<Word> holders, Word deciders, int bound,
                        Card lead) {
  if (shelves_used_ == shelf_limit_) clear();
  if (slots_used_ * slots_per_shelf >= index_.size()) grow_index();
  u32& number = index_[slot(lengths)];
  if (number == 0) {
    number = shelves_used_++;
    ++slots_used_;
    shelves_[number] = {};
    shelves_[number].lengths = lengths;
  }
  Shelf<Word>& home = shelves_[number];
  if (home.bounds.back() != 0 && !make_room(home)) return clear();
  home.lead = (lead ? card_code(lead) : home.lead) & 63u;
  push_front(home.opponents, holders.opponents);
  push_front(home.late_seats, holders.late_seats);
  push_front(home.deciders, deciders);
  push_front(home.bounds, static_cast<i8>(bound));
}

template class Cache<u32>;
template class Cache<u64>;

}  // namespace redouble::solver

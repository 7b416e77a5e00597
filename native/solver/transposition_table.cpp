// Stores proofs, and grows or empties the table.
#include "solver/transposition_table.hpp"

#include <algorithm>

namespace redouble::solver {
namespace {

constexpr std::size_t least_buckets = 16, most_buckets = 1 << bucket_number_bits;
// The index stays this sparse, so that a lookup seldom meets another bucket first.
constexpr std::size_t slots_per_bucket = 4;
constexpr std::size_t least_slots = 64, most_first_slots = 1 << 15, index_growth = 4;

template <class Array, class Value>
void push_front(Array& array, Value value) {
  const Array old = array;
  array = {value, old[0], old[1], old[2]};
}

}  // namespace

// A sixth of the memory is for the index and three quarters for buckets. What is left over lets
// the old index stand beside the new one while it grows.
template <class Word>
TranspositionTable<Word>::TranspositionTable(std::size_t memory_bytes, u32 longest_chain)
    : slot_limit_(std::bit_floor(std::max(memory_bytes / 6 / sizeof(u32), least_slots))),
      bucket_limit_(static_cast<u32>(
          std::clamp(memory_bytes / 4 * 3 / sizeof(Bucket<Word>), least_buckets, most_buckets))),
      longest_chain_(longest_chain) {
  buckets_.reset(new Bucket<Word>[bucket_limit_]);
  buckets_[0] = {};
  clear();
}

template <class Word>
void TranspositionTable<Word>::make_index(std::size_t slots) {
  index_.assign(std::min(slots, slot_limit_), 0);
  shift_ = static_cast<u32>(std::countl_zero(u64{index_.size() - 1}));
}

template <class Word>
void TranspositionTable<Word>::clear() {
  // Clearing costs no more than the last search did, or a batch of small endings would be slow.
  make_index(
      std::clamp(std::bit_ceil(slots_used_ * slots_per_bucket), least_slots, most_first_slots));
  slots_used_ = 0;
  buckets_used_ = 1;
}

template <class Word>
std::size_t TranspositionTable<Word>::bytes() const {
  return index_.size() * sizeof(u32) + buckets_used_ * sizeof(Bucket<Word>);
}

template <class Word>
void TranspositionTable<Word>::grow_index() {
  if (index_.size() == slot_limit_) return clear();
  const std::vector<u32> old = std::move(index_);
  make_index(index_growth * old.size());
  for (const u32 number : old)
    if (number != 0) index_[slot(buckets_[number].lengths)] = number;
}

// Moves a full bucket's proofs to its overflow, which doubles whenever it is full.
template <class Word>
bool TranspositionTable<Word>::make_room(Bucket<Word>& home) {
  u32 count = home.overflow ? static_cast<u32>(overflow(home).lengths) + 1 : 0;
  u32 number = home.overflow + 1;
  if (count == longest_chain_) {
    count /= 2;
    number -= count;
    std::copy_n(&buckets_[number], count, &buckets_[number - count]);
  } else if ((count & (count - 1)) == 0) {
    const u32 room = std::max(2 * count, 1u);
    if (room > bucket_limit_ - buckets_used_) return false;
    std::copy_n(&buckets_[number - count], count, &buckets_[buckets_used_]);
    number = buckets_used_ + count;
    buckets_used_ += room;
  }
  buckets_[number] = home;
  buckets_[number].lengths = count;
  home.overflow = number & (most_buckets - 1);
  home.bounds = {};
  return true;
}

template <class Word>
void TranspositionTable<Word>::store(Lengths lengths, Holders<Word> holders, Word relevant_cards,
                                     int bound, Card lead) {
  if (buckets_used_ == bucket_limit_) clear();
  if (slots_used_ * slots_per_bucket >= index_.size()) grow_index();
  u32& number = index_[slot(lengths)];
  if (number == 0) {
    number = buckets_used_++;
    ++slots_used_;
    buckets_[number] = {};
    buckets_[number].lengths = lengths;
  }
  Bucket<Word>& home = buckets_[number];
  if (home.bounds.back() != 0 && !make_room(home)) return clear();
  home.hash_move = (lead ? card_code(lead) : home.hash_move) & card_code_mask;
  push_front(home.opponents, holders.opponents);
  push_front(home.late_seats, holders.late_seats);
  push_front(home.relevant_cards, relevant_cards);
  push_front(home.bounds, static_cast<i8>(bound));
}

template class TranspositionTable<u32>;
template class TranspositionTable<u64>;

}  // namespace redouble::solver

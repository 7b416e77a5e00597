// How the search looks up an ending in the caches, and files a new proof.
#pragma once

#include "search.hpp"

namespace redouble::solver {

struct Recollection {
  Proof proof;
  // Without a proof: the lead that last made its target at these suit lengths, if any.
  Card lead;
};

template <class Path>
class Memory {
 public:
  explicit Memory(SearchState& state) : state_(state) {}

  REDOUBLE_INLINE Recollection recall(const Ending& ending) const {
    return is_small(ending) ? recall(state_.small_endings, ending)
                            : recall(state_.large_endings, ending);
  }

  REDOUBLE_INLINE void remember(const Ending& ending, Proof proof, Card lead) const {
    if (is_small(ending))
      remember(state_.small_endings, ending, proof, lead);
    else
      remember(state_.large_endings, ending, proof, lead);
  }

 private:
  static REDOUBLE_INLINE bool is_small(const Ending& ending) {
    return 4 * ending.tricks_left <= 32;
  }

  template <class Word>
  static REDOUBLE_INLINE Word packed(Cards cards, const Ending& ending) {
    return static_cast<Word>(sizeof(Word) < sizeof(Cards) ? Path::pack(cards, ending.all) : cards);
  }

  template <class Word>
  static REDOUBLE_INLINE Cards unpacked(Word bits, const Ending& ending) {
    return sizeof(Word) < sizeof(Cards) ? Path::unpack(bits, ending.all) : bits;
  }

  template <class Word>
  static REDOUBLE_INLINE Holders<Word> holders_in(const Ending& ending) {
    return {packed<Word>(ending.opponents(), ending), packed<Word>(ending.late_seats(), ending)};
  }

  template <class Word>
  static REDOUBLE_INLINE Recollection recall(const Cache<Word>& cache, const Ending& ending) {
    const Holders<Word> holders = holders_in<Word>(ending);
    const Shelf<Word>& home = cache.shelf(ending.lengths);
    const Shelf<Word>* shelf = &home;
    u32 matches = Path::matches(home, holders, ending.target);
    if (!matches && home.overflow) {
      shelf = &cache.overflow(home);
      const Shelf<Word>* oldest = shelf - shelf->lengths;
      while (!(matches = Path::matches(*shelf, holders, ending.target)) && shelf != oldest) --shelf;
    }
    if (!matches) return {Proof::none(), coded_card(home.lead)};
    const u32 place = place_of(matches);
    const u64 outcome = only_if(shelf->bounds[place] > 0, Proof::success);
    return {{unpacked(shelf->deciders[place], ending) | outcome}, 0};
  }

  template <class Word>
  static REDOUBLE_INLINE void remember(Cache<Word>& cache, const Ending& ending, Proof proof,
                                       Card lead) {
    const int bound = 1 + (proof.makes() ? 2 : -2) * ending.target;
    cache.store(ending.lengths, holders_in<Word>(ending), packed<Word>(proof.deciders(), ending),
                bound, lead);
  }

  SearchState& state_;
};

}  // namespace redouble::solver

// The search for processors with AVX2 and BMI2.
#include "search.hpp"

#if REDOUBLE_HAS_FAST_PATH
#include <immintrin.h>

REDOUBLE_BEGIN_FAST_CODE
#include "tree.hpp"

namespace redouble::solver {
namespace {

__m256i load(const void* place) { return _mm256_load_si256(static_cast<const __m256i*>(place)); }
__m256i four_of(u64 value) { return _mm256_set1_epi64x(static_cast<i64>(value)); }

struct Avx2Path {
  static int count(Cards suit_cards) { return static_cast<int>(_mm_popcnt_u64(suit_cards)); }

  class Gaps {
   public:
    Gaps(Cards played, Cards before, Cards after) : kept_(before ^ played), packed_(after) {}
    Cards close(Cards cards) const { return _pdep_u64(_pext_u64(cards, kept_), packed_); }
    Cards open(Cards cards) const { return _pdep_u64(_pext_u64(cards, packed_), kept_); }

   private:
    Cards kept_, packed_;
  };

  static u32 matches(const Cache::Block& block, const Ending& ending) {
    const __m256i moved =
        _mm256_or_si256(_mm256_xor_si256(load(&block.opponents), four_of(ending.opponents())),
                        _mm256_xor_si256(load(&block.late_seats), four_of(ending.late_seats())));
    const __m256i targets =
        _mm256_cvtepu16_epi64(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&block.targets)));
    const __m256i faults =
        _mm256_or_si256(_mm256_and_si256(moved, load(&block.deciders)),
                        _mm256_andnot_si256(targets, four_of(u64{1} << ending.target)));
    const __m256i sound = _mm256_cmpeq_epi64(faults, _mm256_setzero_si256());
    return static_cast<u32>(_mm256_movemask_pd(_mm256_castsi256_pd(sound)));
  }
};

Proof run(SearchState& state, const Ending& ending, std::span<const Card> played) {
  return Tree<Avx2Path>(state).resume(ending, played);
}

}  // namespace
}  // namespace redouble::solver
REDOUBLE_END_FAST_CODE

redouble::solver::Proof redouble::solver::search_with_avx2(SearchState& state, const Ending& ending,
                                                           std::span<const Card> played) {
  return run(state, ending, played);
}
#endif

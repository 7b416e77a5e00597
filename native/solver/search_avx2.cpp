// The search, compiled for processors with AVX2 and BMI2.
#include "solver/search.hpp"

#if REDOUBLE_HAS_FAST_PATH
#include <immintrin.h>

// Shared with the portable path, so never to be compiled for AVX2.
#include "solver/move_list.hpp"
#include "solver/move_ordering.hpp"

REDOUBLE_BEGIN_FAST_CODE
#include "solver/alpha_beta.hpp"
#include "solver/avx2_path.hpp"
REDOUBLE_END_FAST_CODE

namespace redouble::solver {

Proof search_with_avx2(SearchState& state, const SearchRoot& root) {
  return search<Avx2Path>(state, TableAccess<Avx2Path>(state), root);
}

}  // namespace redouble::solver
#endif

// The search, compiled for any processor.
#include "solver/alpha_beta.hpp"
#include "solver/portable_path.hpp"

namespace redouble::solver {

Proof search_portably(SearchState& state, const SearchRoot& root) {
  return search<PortablePath>(state, TableAccess<PortablePath>(state), root);
}

}  // namespace redouble::solver

#include "solver/alpha_beta.hpp"
#include "solver/portable_path.hpp"

namespace redouble::solver {

Proof search_portably(SearchState& state, const Question& question) {
  return search<PortablePath>(state, Memory<PortablePath>(state), question);
}

}  // namespace redouble::solver

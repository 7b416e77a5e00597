#include "leads.hpp"

namespace redouble::solver::leads {

// The build writes the bytes of lead_weights.bin into this file.
const Weights weights = {{
#include "lead_weights.inc"
}};

}  // namespace redouble::solver::leads

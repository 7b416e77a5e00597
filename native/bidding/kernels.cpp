// The kernels, written as plain loops for the compiler to vectorise.
#include "bidding/kernels.hpp"

#include <bit>
#include <limits>

namespace redouble::bidding {
namespace {

REDOUBLE_INLINE u32 count_true(const i32* values, u32 size) {
  u32 count = 0;
  for (u32 i = 0; i < size; ++i) count += values[i] != 0;
  return count;
}

template <class Bits>
REDOUBLE_INLINE u32 load(Opcode opcode, u32 suit, const i32* table, const Hand* hands, u32 size,
                         i32* __restrict out) {
  if (opcode == Opcode::shape_code) {
    for (u32 i = 0; i < size; ++i) out[i] = static_cast<i32>(shape_code<Bits>(hands[i]));
  } else if (opcode == Opcode::holding) {
    for (u32 i = 0; i < size; ++i) out[i] = table[holding(hands[i], suit)];
  } else {
    for (u32 i = 0; i < size; ++i) {
      out[i] = table[holding(hands[i], 0)] + table[holding(hands[i], 1)] +
               table[holding(hands[i], 2)] + table[holding(hands[i], 3)];
    }
  }
  return count_true(out, size);
}

REDOUBLE_INLINE u32 look_up(std::span<const i32> table, const i32* positions, u32 size,
                            i32* __restrict out) {
  const u32 last = static_cast<u32>(table.size() - 1);
  const i32* entries = table.data();
  for (u32 i = 0; i < size; ++i) out[i] = entries[std::min(static_cast<u32>(positions[i]), last)];
  return count_true(out, size);
}

REDOUBLE_INLINE u32 operate(Opcode opcode, const i32* a, const i32* b, const i32* c, u32 size,
                            i32* __restrict out) {
  if (opcode == Opcode::logical_not) {
    for (u32 i = 0; i < size; ++i) out[i] = a[i] == 0;
  } else if (opcode == Opcode::select) {
    for (u32 i = 0; i < size; ++i) out[i] = (b[i] & -(a[i] != 0)) | (c[i] & -(a[i] == 0));
  } else if (opcode == Opcode::divide && std::ranges::min(std::span(b, size)) > 0) {
    // Doubles are exact for this, and much quicker than whole numbers.
    for (u32 i = 0; i < size; ++i) out[i] = static_cast<i32>(static_cast<double>(a[i]) / b[i]);
  } else {
    combine(opcode, size, out, a, b);
  }
  return opcode >= Opcode::add && opcode <= Opcode::maximum ? uncounted : count_true(out, size);
}

REDOUBLE_INLINE u32 pass_over(const i32* holds, bool is_judged, u32 size, i32* __restrict is_open,
                              i32* __restrict rivals) {
  if (is_judged) {
    for (u32 i = 0; i < size; ++i) rivals[i] += is_open[i] & (holds[i] != 0);
  } else {
    for (u32 i = 0; i < size; ++i) is_open[i] &= (holds[i] == 0) | (rivals[i] != 0);
  }
  return count_true(is_open, size);
}

REDOUBLE_INLINE u32 infer(std::span<const network::Input> inputs, const network::Sums* sums,
                          const i32* later, Lanes wanted, u32 size, i32* __restrict out) {
  for (u32 word = 0; word < wanted.words.size(); ++word) {
    for (u64 bits = wanted.words[word]; bits != 0; bits &= bits - 1) {
      const u32 lane = word * Lanes::word_size + static_cast<u32>(std::countr_zero(bits));
      if (lane >= size) break;
      out[lane] = network::infer(inputs, lane, *sums, later);
    }
  }
  return count_true(out, size);
}

REDOUBLE_INLINE Lanes true_lanes(const i32* row, u32 size) {
  constexpr u32 half = Lanes::word_size / 2;
  Lanes lanes;
  for (u32 first = 0; first < size; first += half) {
    u32 bits = 0;
    for (u32 i = 0; i < std::min(half, size - first); ++i) bits |= u32{row[first + i] != 0} << i;
    lanes.words[first / Lanes::word_size] |= u64{bits} << first % Lanes::word_size;
  }
  return lanes;
}

i32 saturated(i64 value) {
  using Limits = std::numeric_limits<i32>;
  return static_cast<i32>(std::clamp<i64>(value, Limits::min(), Limits::max()));
}

REDOUBLE_INLINE Summary summarize(std::span<const i32> values) {
  i32 least = values[0], most = values[0];
  for (const i32 value : values) least = std::min(least, value), most = std::max(most, value);
  // A spread beyond this saturates the variance anyway, and must not overflow the sums.
  constexpr u32 widest = 1'000'000;
  constexpr i64 hundredths = 100;
  i64 sum = 0, gaps = 0;
  u64 squares = 0;
  for (const i32 value : values) {
    const u32 gap = std::min(static_cast<u32>(value) - static_cast<u32>(least), widest);
    sum += value;
    gaps += gap;
    squares += u64{gap} * gap;
  }
  const i64 count = static_cast<i64>(values.size());
  const i64 spread = static_cast<i64>(squares) * count - gaps * gaps;
  return {least, most, saturated(hundredths * sum / count),
          saturated(hundredths * spread / (count * count))};
}

constexpr Kernels portable_kernels{load<PortableBits>, look_up,  operate, pass_over, infer,
                                   true_lanes,         summarize};

#if REDOUBLE_HAS_FAST_PATH
// The kernel is inlined here, and so compiled for AVX2.
template <auto kernel, class Result, class... Arguments>
REDOUBLE_FAST_TARGET Result fast(Arguments... arguments) {
  return kernel(arguments...);
}
constexpr Kernels fast_kernels{fast<load<Bmi2Bits>>, fast<look_up>, fast<operate>,
                               fast<pass_over>,      fast<infer>,   fast<true_lanes>,
                               fast<summarize>};
#endif

}  // namespace

const Kernels& kernels_for([[maybe_unused]] CodePath path) {
#if REDOUBLE_HAS_FAST_PATH
  if (path == CodePath::bmi2) return fast_kernels;
#endif
  return portable_kernels;
}

}  // namespace redouble::bidding

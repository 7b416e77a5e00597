// A small neural network in whole numbers, so that every machine gets the same result.
// src/redouble/conditions/networks.py describes the weights.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "common/bits.hpp"

namespace redouble::network {

constexpr u32 first_width = 64, second_width = 16, layer_shift = 8, output_shift = 12;
// After the inputs' rows come the first layer's biases, and then the later layers.
constexpr u32 later_size = (first_width + 2) * second_width + 1;

// Sums wrap at 32 bits.
using Sums = std::array<u32, first_width>;

// One input's value for each lane, and its row of weights.
struct Input {
  const i32 *values, *weights;
};

template <std::size_t width>
REDOUBLE_INLINE void add_scaled(std::array<u32, width>& sums, i32 value, const i32* weights) {
  for (u32 unit = 0; unit < width; ++unit) {
    sums[unit] += static_cast<u32>(value) * static_cast<u32>(weights[unit]);
  }
}

REDOUBLE_INLINE Sums sums_from(const i32* biases) {
  Sums sums{};
  add_scaled(sums, 1, biases);
  return sums;
}

REDOUBLE_INLINE i32 activated(u32 sum) { return std::max(static_cast<i32>(sum), 0) >> layer_shift; }

// The first input, corrected. `sums` start with the biases and any inputs that are not given.
REDOUBLE_INLINE i32 infer(std::span<const Input> inputs, u32 lane, Sums sums, const i32* later) {
  for (const Input& input : inputs) add_scaled(sums, input.values[lane], input.weights);
  std::array<i32, first_width> hidden;
  for (u32 unit = 0; unit < first_width; ++unit) hidden[unit] = activated(sums[unit]);
  u32 output = static_cast<u32>(later[later_size - 1]);
  const i32 *biases = later + first_width * second_width, *last = biases + second_width;
  for (u32 unit = 0; unit < second_width; ++unit) {
    const i32* weights = later + unit * first_width;
    u32 sum = static_cast<u32>(biases[unit]);
    for (u32 i = 0; i < first_width; ++i) {
      sum += static_cast<u32>(hidden[i]) * static_cast<u32>(weights[i]);
    }
    output += static_cast<u32>(activated(sum)) * static_cast<u32>(last[unit]);
  }
  const i32 correction = static_cast<i32>(output) >> output_shift;
  return static_cast<i32>(static_cast<u32>(inputs[0].values[lane]) + static_cast<u32>(correction));
}

}  // namespace redouble::network

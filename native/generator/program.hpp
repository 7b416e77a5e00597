// Expressions over a deal, as register code that runs a batch at a time.
#pragma once

#include <algorithm>
#include <vector>

#include "common/network.hpp"
#include "common/random.hpp"
#include "generator/lanes.hpp"

namespace redouble::generator {

// What an instruction does. The order matters: ranges of opcodes are told apart by comparing.
enum class Opcode : i32 {
  constant,     // a: the value
  holding,      // a: seat, b: suit, c: table
  add_holding,  // the same, added to the target
  hand_total,   // a: seat, c: the table for all four suits
  shape_code,   // a: seat
  lookup,       // a: register of positions, which must lie in the table; c: table
  random,       // a: register of bounds, b: stream
  network,      // a: table of the inputs' registers, b: their number, c: table of weights
  select,       // a ? b : c
  logical_not,
  add,
  subtract,
  multiply,
  divide,     // 0 when b is 0: the caller tests for that separately
  remainder,  // likewise
  minimum,
  maximum,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or,
};

struct Instruction {
  Opcode opcode;
  i32 target, a, b, c;
};

#define REDOUBLE_EACH_LANE(value)                                  \
  for (u32 i = 0; i < size; ++i) out[i] = static_cast<i32>(value); \
  break

// Results wrap at 32 bits.
REDOUBLE_INLINE void combine(Opcode opcode, u32 size, i32* __restrict out, const i32* a,
                             const i32* b) {
  switch (opcode) {
    case Opcode::add:
      REDOUBLE_EACH_LANE(static_cast<u32>(a[i]) + static_cast<u32>(b[i]));
    case Opcode::subtract:
      REDOUBLE_EACH_LANE(static_cast<u32>(a[i]) - static_cast<u32>(b[i]));
    case Opcode::multiply:
      REDOUBLE_EACH_LANE(static_cast<u32>(a[i]) * static_cast<u32>(b[i]));
    case Opcode::divide:
      REDOUBLE_EACH_LANE(b[i] == 0 ? 0 : i64{a[i]} / b[i]);
    case Opcode::remainder:
      REDOUBLE_EACH_LANE(b[i] == 0 ? 0 : i64{a[i]} % b[i]);
    case Opcode::minimum:
      REDOUBLE_EACH_LANE(std::min(a[i], b[i]));
    case Opcode::maximum:
      REDOUBLE_EACH_LANE(std::max(a[i], b[i]));
    case Opcode::equal:
      REDOUBLE_EACH_LANE(a[i] == b[i]);
    case Opcode::not_equal:
      REDOUBLE_EACH_LANE(a[i] != b[i]);
    case Opcode::less:
      REDOUBLE_EACH_LANE(a[i] < b[i]);
    case Opcode::less_equal:
      REDOUBLE_EACH_LANE(a[i] <= b[i]);
    case Opcode::greater:
      REDOUBLE_EACH_LANE(a[i] > b[i]);
    case Opcode::greater_equal:
      REDOUBLE_EACH_LANE(a[i] >= b[i]);
    case Opcode::logical_and:
      REDOUBLE_EACH_LANE((a[i] != 0) & (b[i] != 0));
    default:
      REDOUBLE_EACH_LANE((a[i] | b[i]) != 0);
  }
}

// The registers of one thread.
class Registers {
 public:
  explicit Registers(u32 count) : rows_(count) {}
  REDOUBLE_INLINE i32* operator[](i32 index) { return rows_[static_cast<u32>(index)].values; }

 private:
  struct alignas(cache_line) Row {
    i32 values[lane_count];
  };
  std::vector<Row> rows_;
};

// Compiled expressions. `outputs` are the registers that hold their values after `run`.
struct Program {
  std::vector<Instruction> code;
  std::vector<i32> tables;
  std::vector<i32> outputs;
  u32 register_count = 0;

  template <class Bits>
  REDOUBLE_INLINE void run(const Lanes& lanes, u64 random_key, Registers& registers) const {
    for (const Instruction& step : code) {
      if (step.opcode <= Opcode::shape_code) {
        load<Bits>(step, lanes, registers[step.target]);
      } else if (step.opcode == Opcode::network) {
        infer(step, lanes.size, registers);
      } else if (step.opcode <= Opcode::logical_not) {
        transform(step, lanes, random_key, registers);
      } else {
        combine(step.opcode, lanes.size, registers[step.target], registers[step.a],
                registers[step.b]);
      }
    }
  }

 private:
  template <class Bits>
  REDOUBLE_INLINE void load(Instruction step, const Lanes& lanes, i32* __restrict out) const {
    const u32 size = lanes.size;
    const u32 seat = static_cast<u32>(step.a) & 3, suit = static_cast<u32>(step.b);
    const Hand* hands = lanes.hands[seat].data();
    const i32* table = tables.data() + step.c;
    switch (step.opcode) {
      case Opcode::holding:
        REDOUBLE_EACH_LANE(table[holding(hands[i], suit)]);
      case Opcode::add_holding:
        REDOUBLE_EACH_LANE(out[i] + table[holding(hands[i], suit)]);
      case Opcode::hand_total:
        REDOUBLE_EACH_LANE(table[holding(hands[i], 0)] + table[holding(hands[i], 1)] +
                           table[holding(hands[i], 2)] + table[holding(hands[i], 3)]);
      case Opcode::shape_code:
        REDOUBLE_EACH_LANE(shape_code<Bits>(hands[i]));
      default:
        REDOUBLE_EACH_LANE(step.a);
    }
  }

  REDOUBLE_INLINE void transform(Instruction step, const Lanes& lanes, u64 random_key,
                                 Registers& registers) const {
    const u32 size = lanes.size;
    i32* __restrict out = registers[step.target];
    const i32* a = registers[step.a];
    switch (step.opcode) {
      case Opcode::lookup: {
        const i32* table = tables.data() + step.c;
        REDOUBLE_EACH_LANE(table[a[i]]);
      }
      case Opcode::random: {
        // A function of the try and the stream alone, so the order of tests cannot change it.
        const u64 stream = scramble(random_key, static_cast<u64>(step.b));
        REDOUBLE_EACH_LANE(random_towards(a[i], scramble(stream, lanes.serials[i])));
      }
      case Opcode::select: {
        const i32 *yes = registers[step.b], *no = registers[step.c];
        REDOUBLE_EACH_LANE((yes[i] & -(a[i] != 0)) | (no[i] & -(a[i] == 0)));
      }
      default:
        REDOUBLE_EACH_LANE(a[i] == 0);
    }
  }
#undef REDOUBLE_EACH_LANE

  REDOUBLE_INLINE void infer(Instruction step, u32 size, Registers& registers) const {
    const i32* weights = tables.data() + step.c;
    std::vector<network::Input> inputs;
    for (const i32 source : std::span(tables.data() + step.a, static_cast<u32>(step.b))) {
      inputs.push_back({registers[source], weights});
      weights += network::first_width;
    }
    const network::Sums biases = network::sums_from(weights);
    i32* out = registers[step.target];
    for (u32 lane = 0; lane < size; ++lane) {
      out[lane] = network::infer(inputs, lane, biases, weights + network::first_width);
    }
  }

  // From 0 up or down to `bound`, which is left out.
  static REDOUBLE_INLINE i64 random_towards(i64 bound, u64 word) {
    const u64 span = static_cast<u64>(bound < 0 ? -bound : bound);
    const i64 distance = static_cast<i64>(multiply_wide(word, span).high);
    return bound < 0 ? -distance : distance;
  }
};

}  // namespace redouble::generator

// Feeds deals through a program, a batch of lanes at a time.
#include "generator/evaluation.hpp"

namespace redouble::generator {
namespace {

// The sum, and the high and low halves of the sum of squares.
constexpr u32 moment_count = 3;

u32 numbers_for(u32 cells) { return cells > 0 ? cells : moment_count; }

// Keeps every value, for `evaluate`.
struct CopySink {
  i32* values;
  std::size_t deal_count;

  REDOUBLE_INLINE void take(std::size_t output, std::size_t first, const i32* row, u32 size) {
    std::copy_n(row, size, values + output * deal_count + first);
  }
};

// Adds the values up, for `tally`.
struct TallySink {
  std::span<const u32> cells;
  std::vector<i64*> totals;

  REDOUBLE_INLINE void take(std::size_t output, std::size_t, const i32* row, u32 size) {
    i64* total = totals[output];
    if (cells[output] > 0) {
      for (u32 i = 0; i < size; ++i) ++total[row[i]];
      return;
    }
    i64 sum = 0;
    u64 high = 0, low = 0;
    for (u32 i = 0; i < size; ++i) {
      const u64 square = static_cast<u64>(i64{row[i]} * row[i]);
      sum += row[i];
      high += square >> 32;
      low += static_cast<u32>(square);
    }
    total[0] += sum;
    total[1] += static_cast<i64>(high);
    total[2] += static_cast<i64>(low);
  }
};

template <class Bits, class Sink>
REDOUBLE_INLINE void feed(const Program& program, const DealList& deals, Sink& sink) {
  Lanes lanes;
  Registers registers(program.register_count);
  for (std::size_t first = 0; first < deals.size; first += lane_count) {
    const u32 size = static_cast<u32>(std::min<std::size_t>(lane_count, deals.size - first));
    for (u32 lane = 0; lane < size; ++lane) {
      const Hand* hands = deals.hands + 4 * (first + lane);
      lanes.put(lane, {hands[0], hands[1], hands[2], hands[3]}, deals.serials[first + lane]);
    }
    lanes.size = size;
    program.run<Bits>(lanes, deals.random_key, registers);
    for (std::size_t output = 0; output < program.outputs.size(); ++output) {
      sink.take(output, first, registers[program.outputs[output]], size);
    }
  }
}

#if REDOUBLE_HAS_FAST_PATH
template <class Sink>
REDOUBLE_FAST_TARGET void feed_fast(const Program& program, const DealList& deals, Sink& sink) {
  feed<Bmi2Bits>(program, deals, sink);
}
#endif

template <class Sink>
void feed_on([[maybe_unused]] CodePath path, const Program& program, const DealList& deals,
             Sink& sink) {
#if REDOUBLE_HAS_FAST_PATH
  if (path == CodePath::bmi2) return feed_fast(program, deals, sink);
#endif
  feed<PortableBits>(program, deals, sink);
}

}  // namespace

std::unique_ptr<i32[]> evaluate(const Program& program, const DealList& deals, CodePath path) {
  std::unique_ptr<i32[]> values(new i32[program.outputs.size() * deals.size]);
  CopySink sink{values.get(), deals.size};
  feed_on(path, program, deals, sink);
  return values;
}

std::unique_ptr<i64[]> tally(const Program& program, const DealList& deals,
                             std::span<const u32> cells, CodePath path) {
  auto totals = std::make_unique<i64[]>(tally_size(cells));
  TallySink sink{cells, {totals.get()}};
  for (const u32 count : cells) sink.totals.push_back(sink.totals.back() + numbers_for(count));
  feed_on(path, program, deals, sink);
  return totals;
}

std::size_t tally_size(std::span<const u32> cells) {
  std::size_t size = 0;
  for (const u32 count : cells) size += numbers_for(count);
  return size;
}

}  // namespace redouble::generator

// Takes each step of a recipe across a batch of lanes, dropping the deals that fail.
#include "generator/sampler.hpp"

#include <numeric>

namespace redouble::generator {
namespace {

// What one call of `draw` changes, so that threads can share a sampler.
struct Workspace {
  Random random;
  u64 random_key;
  Registers registers;
  AcceptedDeals accepted;
};

template <class Bits>
REDOUBLE_INLINE void take_step(const Step& step, Lanes& lanes, Workspace& work) {
  // A local copy stays in the processor's registers.
  Random random = work.random;
  if (const auto* stacked = std::get_if<std::shared_ptr<StackedHands>>(&step)) {
    (*stacked)->deal<Bits>(lanes, random);
  } else if (const auto* shaped = std::get_if<std::shared_ptr<ShapedCards>>(&step)) {
    (*shaped)->deal<Bits>(lanes, random);
  } else if (const auto* any = std::get_if<std::shared_ptr<AnyCards>>(&step)) {
    (*any)->deal<Bits>(lanes, random);
  } else {
    const Program& test = *std::get<std::shared_ptr<Program>>(step);
    test.run<Bits>(lanes, work.random_key, work.registers);
    lanes.keep_where(work.registers[test.outputs[0]]);
  }
  work.random = random;
}

template <class Bits>
REDOUBLE_INLINE void follow(const Recipe& recipe, std::span<const u64> serials, Workspace& work) {
  Lanes lanes;
  for (std::size_t first = 0; first < serials.size(); first += lane_count) {
    const u32 size = static_cast<u32>(std::min<std::size_t>(lane_count, serials.size() - first));
    lanes.size = size;
    std::copy_n(&serials[first], size, lanes.serials.begin());
    for (u32 seat = 0; seat < 4; ++seat) {
      std::fill_n(lanes.hands[seat].begin(), size, Hand{recipe.fixed_cards[seat]});
    }
    for (const Step& step : recipe.steps) {
      take_step<Bits>(step, lanes, work);
      if (lanes.size == 0) break;
    }
    for (u32 lane = 0; lane < lanes.size; ++lane) {
      work.accepted.add(lanes.deal(lane), lanes.serials[lane]);
    }
  }
}

#if REDOUBLE_HAS_FAST_PATH
REDOUBLE_FAST_TARGET void follow_fast(const Recipe& recipe, std::span<const u64> serials,
                                      Workspace& work) {
  follow<Bmi2Bits>(recipe, serials, work);
}
#endif

void follow_on([[maybe_unused]] CodePath path, const Recipe& recipe, std::span<const u64> serials,
               Workspace& work) {
#if REDOUBLE_HAS_FAST_PATH
  if (path == CodePath::bmi2) return follow_fast(recipe, serials, work);
#endif
  follow<PortableBits>(recipe, serials, work);
}

// Recipes run one after another; without this, a block's first deals would favour the first.
AcceptedDeals in_order_of_trying(const AcceptedDeals& accepted, const Block& block) {
  constexpr u32 failed = ~0u;
  std::vector<u32> positions(block.tries, failed);
  for (u32 number = 0; number < accepted.size; ++number) {
    positions[accepted.serials[number] - block.first_serial] = number;
  }
  AcceptedDeals ordered(accepted.size);
  for (const u32 number : positions) {
    if (number == failed) continue;
    const Hand* hands = &accepted.hands[4 * std::size_t{number}];
    ordered.add({hands[0], hands[1], hands[2], hands[3]}, accepted.serials[number]);
  }
  return ordered;
}

}  // namespace

Sampler::Sampler(std::vector<Recipe> recipes, std::span<const u64> weights)
    : recipes_(std::move(recipes)), alias_(weights) {
  for (const Recipe& recipe : recipes_) {
    for (const Step& step : recipe.steps) {
      if (const auto* test = std::get_if<std::shared_ptr<Program>>(&step)) {
        register_count_ = std::max(register_count_, (*test)->register_count);
      }
    }
  }
}

AcceptedDeals Sampler::draw(const Block& block, CodePath path) const {
  Workspace work{Random(block.state), block.random_key, Registers(register_count_),
                 AcceptedDeals(block.tries)};
  if (recipes_.size() == 1) {
    std::vector<u64> serials(block.tries);
    std::iota(serials.begin(), serials.end(), block.first_serial);
    follow_on(path, recipes_[0], serials, work);
    return std::move(work.accepted);
  }
  std::vector<std::vector<u64>> serials(recipes_.size());
  for (u32 index = 0; index < block.tries; ++index) {
    serials[alias_.draw(work.random)].push_back(block.first_serial + index);
  }
  for (std::size_t recipe = 0; recipe < recipes_.size(); ++recipe) {
    follow_on(path, recipes_[recipe], serials[recipe], work);
  }
  return in_order_of_trying(work.accepted, block);
}

}  // namespace redouble::generator

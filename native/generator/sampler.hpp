// The deal generator's inner loop. It follows recipes: deal a seat, test, deal the next.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "generator/program.hpp"
#include "generator/seat_dealers.hpp"
#include "generator/stacked_hands.hpp"

namespace redouble::generator {

// A Program is a test: a deal whose output is 0 is dropped whole.
using Step = std::variant<std::shared_ptr<StackedHands>, std::shared_ptr<ShapedCards>,
                          std::shared_ptr<AnyCards>, std::shared_ptr<Program>>;

// One way to make a deal: the cards that are fixed, then the steps in order.
struct Recipe {
  Deal fixed_cards;
  std::vector<Step> steps;
};

// A run of tries with its own random stream, which any worker deals alike.
struct Block {
  Random::State state;
  u64 first_serial;
  u32 tries;
  u64 random_key;
};

// The deals that passed every test, with the number of the try that made each.
struct AcceptedDeals {
  explicit AcceptedDeals(std::size_t room) : hands(new Hand[4 * room]), serials(new u64[room]) {}

  REDOUBLE_INLINE void add(const Deal& deal, u64 serial) {
    for (u32 seat = 0; seat < 4; ++seat) hands[4 * std::size_t{size} + seat] = deal[seat];
    serials[size++] = serial;
  }

  std::unique_ptr<Hand[]> hands;  // four a deal
  std::unique_ptr<u64[]> serials;
  u32 size = 0;
};

// Deals blocks by rejection sampling.
class Sampler {
 public:
  // Each try follows one recipe, chosen by weight.
  Sampler(std::vector<Recipe> recipes, std::span<const u64> weights);

  // The tries that pass every test, in order.
  AcceptedDeals draw(const Block& block, CodePath path) const;

 private:
  std::vector<Recipe> recipes_;
  AliasTable alias_;
  u32 register_count_ = 0;
};

}  // namespace redouble::generator

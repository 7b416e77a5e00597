// Fits the weights that order the solver's leads. See native/solver/move_ordering.hpp.
#pragma once

#include <memory>
#include <vector>

#include "solver/move_ordering.hpp"

namespace redouble::solver::training {

// An ending of a real search in which some lead makes the target.
struct Sample {
  static constexpr u8 no_such_lead = 255;
  static constexpr float regret_unit = 1.0f / 32;

  std::array<u64, 2> suit_rows;
  u32 target_row;
  float weight;
  // By kind of lead, then suit: the logarithm of its cost over the cheapest lead's.
  std::array<u8, leads::count> regrets;
};

// From searches of one random deal, led by the weights that are built in.
std::vector<Sample> collect(u32 seed);

std::unique_ptr<leads::Weights> fit(std::vector<Sample> samples);

}  // namespace redouble::solver::training

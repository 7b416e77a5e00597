// Lowers the expected regret of a lead drawn by the softmax of the costs, with AdaGrad.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

#include "training.hpp"

namespace redouble::solver::training {
namespace {

constexpr u32 epochs = 4;
constexpr float first_rate = 0.35f, decay = 0.0005f, first_spread = 0.02f;
constexpr float sharpness = 0.5f, adagrad_epsilon = 0.1f;
// A reward for keeping several leads likely, without which the first habits are never unlearnt.
constexpr float entropy_bonus = 0.25f;
// Scaled to bytes, all but this share of the units stay within this distance of `leads::zero`.
constexpr double wrapping_share = 0.00005;
constexpr float byte_reach = 115;
constexpr std::size_t samples_for_scale = 50'000;

using Units = std::array<float, leads::unit_count>;
using PerLead = std::array<float, leads::count>;

void add(Units& units, const Units& more) {
  for (u32 unit = 0; unit < units.size(); ++unit) units[unit] += more[unit];
}

bool is_clipped(const Units& units, u32 unit) {
  return unit % 2 ? units[unit] > 0 : units[unit] < 0;
}

// The `own` or `shared` weights of a row, with their AdaGrad state.
struct HalfRow {
  Units units{};
  float squared_slopes = 0;

  void descend(const Units& slopes, float rate) {
    for (const float slope : slopes) squared_slopes += slope * slope / leads::unit_count;
    const float step = rate / std::sqrt(squared_slopes + adagrad_epsilon);
    for (u32 unit = 0; unit < units.size(); ++unit)
      units[unit] -= step * (slopes[unit] + decay * units[unit]);
  }

  void write(std::array<u8, leads::unit_count>& bytes, float scale, long offset) const {
    for (u32 unit = 0; unit < units.size(); ++unit)
      bytes[unit] =
          static_cast<u8>(offset + (squared_slopes > 0 ? std::lround(units[unit] * scale) : 0));
  }
};

// How the loss changes with each lead's cost. Gives the expected regret.
float loss_slopes(const Sample& sample, const PerLead& costs, PerLead& slopes) {
  float least = HUGE_VALF, total = 0, mean_loss = 0, mean_regret = 0;
  for (u32 lead = 0; lead < costs.size(); ++lead)
    if (sample.regrets[lead] != Sample::no_such_lead) least = std::min(least, costs[lead]);
  PerLead chances{}, losses{};
  for (u32 lead = 0; lead < costs.size(); ++lead) {
    if (sample.regrets[lead] == Sample::no_such_lead) continue;
    const float logit = sharpness * (least - costs[lead]),
                regret = sample.regrets[lead] * Sample::regret_unit;
    total += chances[lead] = std::exp(logit);
    losses[lead] = regret + entropy_bonus * logit;
    mean_loss += chances[lead] * losses[lead];
    mean_regret += chances[lead] * regret;
  }
  for (u32 lead = 0; lead < costs.size(); ++lead)
    slopes[lead] =
        sharpness * sample.weight * chances[lead] / total * (mean_loss / total - losses[lead]);
  return mean_regret / total;
}

// The network of move_ordering.hpp, in floating point.
class Network {
 public:
  explicit Network(std::mt19937_64& random) {
    std::normal_distribution<float> spread(0, first_spread);
    for (auto* rows : {&own_, &shared_})
      for (HalfRow& row : *rows)
        for (float& unit : row.units) unit = spread(random);
  }

  std::array<Units, 4> units_by_suit(const Sample& sample) const {
    std::array<Units, 4> suits{};
    Units shared = shared_[sample.target_row].units;
    for_each_suit_row(sample, [&](u32 suit, u32 row) {
      add(suits[suit], own_[row].units);
      add(shared, shared_[row].units);
    });
    for (Units& units : suits) add(units, shared);
    return suits;
  }

  float learn(const Sample& sample, float rate) {
    const std::array<Units, 4> suits = units_by_suit(sample);
    PerLead costs{}, slopes{};
    for_each_open_unit(suits,
                       [&](u32 suit, u32 unit, u32 lead) { costs[lead] += suits[suit][unit]; });
    const float regret = loss_slopes(sample, costs, slopes);

    std::array<Units, 4> own{};
    Units shared{};
    for_each_open_unit(suits,
                       [&](u32 suit, u32 unit, u32 lead) { own[suit][unit] = slopes[lead]; });
    for (const Units& units : own) add(shared, units);
    shared_[sample.target_row].descend(shared, rate);
    for_each_suit_row(sample, [&](u32 suit, u32 row) {
      if (sample.regrets[suit] != Sample::no_such_lead) own_[row].descend(own[suit], rate);
      shared_[row].descend(shared, rate);
    });
    return regret;
  }

  std::unique_ptr<leads::Weights> in_bytes(float scale) const {
    auto weights = std::make_unique<leads::Weights>();
    for (u32 row = 0; row < leads::row_count; ++row) {
      own_[row].write((*weights)[row].own, scale, 0);
      shared_[row].write((*weights)[row].shared, scale,
                         row < leads::first_target_row ? 0 : leads::zero);
    }
    return weights;
  }

 private:
  template <class Visit>
  static void for_each_suit_row(const Sample& sample, Visit visit) {
    for (const u64 rows : sample.suit_rows)
      for (u32 suit = 0; suit < 4; ++suit) visit(suit, static_cast<u16>(rows >> suit_bits * suit));
  }

  template <class Visit>
  static void for_each_open_unit(const std::array<Units, 4>& suits, Visit visit) {
    for (u32 suit = 0; suit < 4; ++suit)
      for (u32 unit = 0; unit < leads::unit_count; ++unit)
        if (!is_clipped(suits[suit], unit))
          visit(suit, unit, unit / leads::units_per_kind * 4 + suit);
  }

  std::vector<HalfRow> own_{leads::row_count}, shared_{leads::row_count};
};

float byte_scale(const Network& network, const std::vector<Sample>& samples) {
  std::vector<float> sizes;
  for (std::size_t index = 0; index < std::min(samples.size(), samples_for_scale); ++index)
    for (const Units& units : network.units_by_suit(samples[index]))
      for (const float unit : units) sizes.push_back(std::abs(unit));
  const auto edge =
      sizes.end() - 1 - static_cast<long>(static_cast<double>(sizes.size()) * wrapping_share);
  std::nth_element(sizes.begin(), edge, sizes.end());
  return byte_reach / *edge;
}

}  // namespace

std::unique_ptr<leads::Weights> fit(std::vector<Sample> samples) {
  std::mt19937_64 random(0);
  Network network(random);
  const double count = static_cast<double>(samples.size());
  double steps_left = epochs * count;
  for (u32 epoch = 1; epoch <= epochs; ++epoch) {
    std::shuffle(samples.begin(), samples.end(), random);
    double regret = 0;
    for (const Sample& sample : samples)
      regret +=
          network.learn(sample, first_rate * static_cast<float>(steps_left-- / epochs / count));
    std::printf("Pass %u over %.0f endings: mean regret %.4f\n", epoch, count, regret / count);
  }
  return network.in_bytes(byte_scale(network, samples));
}

}  // namespace redouble::solver::training

// Measures what each lead would have cost, at endings picked from real searches.
#include <cmath>
#include <numeric>
#include <random>

#include "solver/alpha_beta.hpp"
#include "solver/position.hpp"
#include "training.hpp"

#if defined(__AVX2__) && defined(__BMI2__)
#include "solver/avx2_path.hpp"
using Path = redouble::solver::Avx2Path;
#else
#include "solver/portable_path.hpp"
using Path = redouble::solver::PortablePath;
#endif

namespace redouble::solver::training {
namespace {

constexpr std::size_t memory_bytes = 256 << 20;
// The share of new endings that are measured. Large ones are dear to measure.
constexpr double small_share = 0.07, large_share = 0.03;
// Beyond this a search is sampled more thinly, so that hard deals do not fill the data.
constexpr double ordinary_nodes = 40'000;
// A proof that names more cards fits fewer later endings, so each relevant card adds to its cost.
constexpr double cost_per_relevant_card = 0.08;
// A lead that fails costs its refutation, and then a second choice that is seldom the best.
constexpr double typical_relevant_cards = 10, second_choice = 1.3;
// A sample weighs more the dearer its cheapest lead is, but far less than in proportion.
constexpr double typical_cost = 30, weight_exponent = 0.25;

// A table that knows what the real search knows, but keeps its own proofs apart.
struct Trial {
  TableAccess<Path> real, own;

  ProbeResult probe(const Ending& ending) const {
    const ProbeResult fresh = own.probe(ending);
    if (fresh.proof.found()) return fresh;
    const ProbeResult old = real.probe(ending);
    return {old.proof, either(fresh.hash_move, old.hash_move)};
  }
  void store(const Ending& ending, Proof proof, Card lead) const { own.store(ending, proof, lead); }
};

// Solves one deal, and stands in for the search's table so as to see each new ending.
class Collector {
 public:
  explicit Collector(u32 seed) : random_(seed) {}

  // One strain's tricks after a random lead, and then with each hand on lead.
  std::vector<Sample> run() {
    const Deal hands = random_deal();
    const u32 trump = static_cast<u32>(random_() % (notrump + 1));
    has_trumps_ = trump != notrump;
    const Position opening(hands, trump, 0, {});
    const Card lead = Path::unpack(u64{1} << random_() % ranks, opening.ending().hands[leader]);
    int tricks = search_between(opening.ending(), {&lead, 1}, ranks / 2 + 1);
    for (u32 seat = 0; seat < 4; ++seat)
      tricks = int{ranks} - search_between(Position(hands, trump, seat, {}).ending(), {}, tricks);
    return std::move(samples_);
  }

  ProbeResult probe(const Ending& ending) {
    const ProbeResult known = TableAccess<Path>(real_).probe(ending);
    if (!known.proof.found() && is_picked(ending)) measure(ending);
    return known;
  }
  void store(const Ending& ending, Proof proof, Card lead) {
    TableAccess<Path>(real_).store(ending, proof, lead);
  }

 private:
  Deal random_deal() {
    std::array<u32, pack_size> pack;
    std::iota(pack.begin(), pack.end(), 0);
    std::shuffle(pack.begin(), pack.end(), random_);
    Deal hands{};
    for (u32 turn = 0; turn < pack.size(); ++turn)
      hands[turn % 4] |= Hand{1} << (pack[turn] / ranks * suit_bits + pack[turn] % ranks);
    return hands;
  }

  int search_between(Ending ending, std::span<const Card> played, int guess) {
    int low = 0, high = ending.tricks_left;
    while (low < high) {
      ending.target = guess = std::clamp(guess, low + 1, high);
      if (search<Path, Collector&>(real_, *this, {ending, has_trumps_, played}).makes())
        low = guess;
      else
        high = guess - 1;
    }
    return low;
  }

  bool is_picked(const Ending& ending) {
    const double share =
        ending.tricks_left <= SearchState::small_ending_tricks ? small_share : large_share;
    const double thinning = std::sqrt(1 + static_cast<double>(real_.nodes) / ordinary_nodes);
    return std::bernoulli_distribution(share / thinning)(random_);
  }

  Proof try_out(const Ending& ending, std::span<const Card> played) {
    trial_.clear();
    trial_.killers = real_.killers;
    trial_.nodes = 0;
    return search<Path>(trial_, Trial{TableAccess<Path>(real_), TableAccess<Path>(trial_)},
                        {ending, has_trumps_, played});
  }

  void measure(const Ending& ending) {
    if (!try_out(ending, {}).makes()) return;
    const auto cards = leads::by_kind(run_tops(ending.hands[leader]));
    std::array<double, leads::count> costs{};
    std::array<bool, leads::count> makes{};
    double least = HUGE_VAL;
    for (u32 lead = 0; lead < costs.size(); ++lead) {
      const Card card = leads::cards_with_key(cards, lead);
      if (!card) continue;
      const Proof proof = try_out(ending, {&card, 1});
      makes[lead] = proof.makes();
      const double relevant_cards =
          proof.makes() ? Path::count(proof.relevant_cards()) : typical_relevant_cards;
      costs[lead] =
          static_cast<double>(trial_.nodes + 2) * std::exp(cost_per_relevant_card * relevant_cards);
      if (proof.makes()) least = std::min(least, costs[lead]);
    }
    if (least == HUGE_VAL) return;

    Sample sample{leads::suit_rows(ending, has_trumps_ ? first_suit : 0),
                  leads::target_row(ending),
                  static_cast<float>(std::pow(least / typical_cost, weight_exponent)),
                  {}};
    for (u32 lead = 0; lead < costs.size(); ++lead) {
      const double ratio = costs[lead] / least + (makes[lead] ? 0 : second_choice);
      const double regret =
          std::min(std::log(ratio) / Sample::regret_unit + 0.5, Sample::no_such_lead - 1.0);
      sample.regrets[lead] = costs[lead] == 0 ? Sample::no_such_lead : static_cast<u8>(regret);
    }
    samples_.push_back(sample);
  }

  std::mt19937_64 random_;
  bool has_trumps_ = false;
  SearchState real_{memory_bytes, [] {}};
  SearchState trial_{memory_bytes, [] {}};
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<Sample> collect(u32 seed) { return Collector(seed).run(); }

}  // namespace redouble::solver::training

// Guesses the number of tricks, and searches from the guess to the answer.
#include "solver/solver.hpp"

namespace redouble::solver {
namespace {

// Hundredths of a trick: for each point and each trump of surplus, and for the side to play.
struct GuessWeights {
  int point, trump, base;
};
constexpr GuessWeights notrump_weights{24, 0, 145}, suit_weights{18, 50, 120};

// Half the tricks, and more for the side with more of the high-card points and of the trumps.
int first_guess(const Position& position) {
  const Ending& ending = position.ending();
  const auto surplus = [&](Cards cards) {
    const int leaders =
        std::popcount(cards & ending.all) - 2 * std::popcount(cards & ending.opponents());
    return position.played().size() % 2 == 0 ? leaders : -leaders;
  };
  int points = 0;
  for (int rank = 0; rank < 4; ++rank) points += (4 - rank) * surplus(top_cards << rank);
  const auto [point, trump, base] = position.trump() == notrump ? notrump_weights : suit_weights;
  const int hundredths = point * points + trump * surplus(first_suit) + base;
  return (100 * ending.tricks_left / 2 + hundredths) / 100;
}

bool is_part_of(const Deal& part, const Deal& whole) {
  return std::equal(part.begin(), part.end(), whole.begin(),
                    [](Hand some, Hand all) { return !(some & ~all); });
}

}  // namespace

Solver::Solver(std::size_t memory_bytes, CodePath path, std::function<void()> check)
    : state_(memory_bytes, std::move(check)), path_(path) {}

// Table hold for any deal, but another deal's would seldom fit and only slow the lookups.
void Solver::prepare_tables(const Position& position) {
  if (position.trump() == table_trump_ && is_part_of(position.hands(), table_hands_)) return;
  state_.clear();
  table_hands_ = position.hands();
  table_trump_ = position.trump();
}

// Does the side to play take so many tricks, by playing `card` if one is given?
bool Solver::reaches(const Position& position, Card card, int tricks) {
  const bool leading_side = position.played().size() % 2 == 0;
  Ending ending = position.ending();
  ending.target = leading_side ? tricks : ending.tricks_left - tricks + 1;
  std::vector<Card> played = position.played();
  if (card) played.push_back(card);
  const SearchRoot root{ending, position.trump() != notrump, played};
  return search_on(path_, state_, root).makes() == leading_side;
}

// Steps from the guess a trick at a time, as MTD(f) does: a good guess takes two searches.
int Solver::search_between(const Position& position, Card card, int low, int high, int guess) {
  while (low < high) {
    guess = std::clamp(guess, low + 1, high);
    if (reaches(position, card, guess))
      low = guess;
    else
      high = guess - 1;
  }
  return low;
}

int Solver::tricks(const Position& position, int low, int high, int guess) {
  require(low <= high, "low is above high");
  prepare_tables(position);
  const int left = position.ending().tricks_left;
  const int found = search_between(position, 0, std::clamp(low, 0, left), std::clamp(high, 0, left),
                                   guess < 0 ? first_guess(position) : guess);
  return std::clamp(found, low, high);
}

std::vector<std::pair<u32, int>> Solver::card_values(const Position& position, int guess) {
  const int best = tricks(position, 0, ranks, guess);
  const Cards legal = position.legal_cards();

  std::vector<std::pair<u32, int>> values;
  int value = best;
  for (u32 suit = 0; suit < 4; ++suit) {
    for (u32 bit = suit_bits * suit + ranks; bit-- > suit_bits * suit;) {
      if (!(position.in_play() >> bit & 1) || !(position.card(bit) & legal)) continue;
      if (const Card card = position.card(bit) & run_tops(legal))
        value = search_between(position, card, 0, best, best);
      values.emplace_back(bit, value);
    }
  }
  return values;
}

std::array<int, 4> Solver::declarer_tricks(const Deal& hands, u32 trump) {
  std::array<int, 4> row{};
  int guess = -1;
  for (const u32 declarer : {0u, 2u, 1u, 3u}) {
    const Position position(hands, trump, (declarer + 1) % 4, {});
    const int defence = tricks(position, 0, ranks, guess);
    row[declarer] = position.ending().tricks_left - defence;
    // Having the lead is often worth a trick.
    guess = declarer == 2 ? row[declarer] + 1 : defence;
  }
  return row;
}

}  // namespace redouble::solver

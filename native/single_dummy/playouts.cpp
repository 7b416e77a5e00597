// Plays all the layouts in step, so that those on which declarer has seen the same share a choice.
#include "single_dummy/playouts.hpp"

#include "common/random.hpp"
#include "single_dummy/cashing.hpp"
#include "single_dummy/move_ordering.hpp"

namespace redouble::single_dummy {
namespace {

// The layouts behind one of declarer's choices.
constexpr u32 fewest_samples = 24, most_samples = 256;
// With each trick fewer than this left, solving costs half as much, so the fewest are doubled.
constexpr int dear_tricks = 11, cheap_doublings = 2;
// Layouts on which nothing works tell him nothing, so he draws up to so many times as many.
constexpr u32 most_draws = 4;
// Early on, a slight double-dummy gain is seldom real. So with each trick more than these left, a
// card must gain a further 1 in so many on the most natural.
constexpr int plain_ending = 7;
constexpr u64 handicap_a_trick = 400;
// Defenders who cannot beat the contract go on to fight for so many overtricks.
constexpr int overtricks_denied = 2;
// In nodes of the double-dummy search.
constexpr u64 work_per_card = 6, work_per_choice = 200;

// A layout, and the tricks that a card must keep on it.
struct Demand {
  Layout layout;
  int tricks;
};

// Whether a card of the line's start is gone, or calls for second thoughts: a defender has since
// shown out of its suit, or second hand has beaten it where it was meant to win.
bool is_forestalled(const Course& start, const Course& course, u32 bit) {
  const PlayState& state = course.state();
  const Hand real = Hand{1} << bit;
  if (!(course.view.real((state.own[0] | state.own[1]) & ~state.table()) & real)) return true;
  if (course.spent == start.spent) return false;
  const Card card = course.view.card_at(bit);
  const bool is_covered = state.played == 2 &&
                          (card & state.led_suit() & state.own[state.turn() / 2]) &&
                          state.with(card).best() == state.trick[1] &&
                          ((card | state.trick[0]) & course.working_cards());
  return is_covered ||
         (real & ((course.voids[0] ^ start.voids[0]) | (course.voids[1] ^ start.voids[1])));
}

// The start's next card, or the low card that a player would leave unsaid. 0 if it must wait.
// If it `follows_on`, the card led was the one before it.
Card card_towards(const Course& start, const Course& course, Card card, bool follows_on) {
  const PlayState& state = course.state();
  const Cards legal = state.legal(state.own[state.turn() / 2]);
  const Card low = last_of(legal & suit_of(card));
  if (!state.played) return solver::either(card & legal, low);
  if (state.leader % 2 || course.spent == start.spent)
    return state.tricks_left == start.state().tricks_left ? card & legal : 0;
  const bool follows_suit = card & state.led_suit();
  if (!(card & legal) || !(follows_suit || follows_on)) return 0;
  // Partner's winner is not overtaken, or played under, with a card that is meant for later.
  const bool is_winner_led = !solver::above(state.trick[0], state.theirs & state.led_suit());
  const bool is_spare = card == low && (card & state.trumps || !(card & course.working_cards()));
  if (is_spare || (!is_winner_led && state.with(card).best() == card)) return card;
  return follows_suit ? low : 0;
}

// Whether a defender's card may matter. Early on, to prove that it gives nothing away is the
// dearest thing in a playout, so he follows low unasked when he can do nothing to the trick.
bool has_a_choice(const Course& course, Cards layout) {
  const PlayState& state = course.state();
  const Cards hand = state.hand(state.turn(), layout) & state.led_suit();
  if (!hand || state.tricks_left < dear_tricks) return true;
  const Card top = first_of(hand);
  if (state.with(top).best() != top) return false;
  if (state.played == 3) return true;
  const Cards next = state.own[(state.turn() + 1) % 4 / 2] & state.led_suit();
  const Cards partners = state.played == 1 ? state.theirs & state.led_suit() & ~hand : 0;
  // The card with which declarer wins if this defender plays low.
  const Card to_beat = first_of(state.best() | partners | last_of(hand));
  const Card winner = to_beat == state.trick[0] && state.played == 1
                          ? to_beat
                          : last_of(solver::above(to_beat, next));
  return top < solver::either(winner, to_beat);
}

void require_declarers_turn(const Course& course) {
  const PlayState& state = course.state();
  require(state.turn() % 2 == 0 && state.tricks_left, "it is not declarer's turn");
}

}  // namespace

// How far declarer has come along his line.
struct Playouts::Progress {
  Course course;
  std::optional<PlayLine> proven;
  std::size_t started = 0;
  bool is_cashing = false;

  void play(u32 bit, const Directions& directions) {
    if (started < directions.start.size() && directions.start[started] == bit)
      ++started;
    else if (proven)
      proven = proven->after(bit);
    course = course.after(bit);
  }
};

struct Playouts::Trial {
  Progress progress;
  Hand wests;
  bool is_deceptive;
  Playout* playout;
  // Declarer's since the start, and what he takes of the rest double dummy.
  int won = 0, to_come = 0;
  u32 played = 0;
  bool is_over = false;

  const PlayState& state() const { return progress.course.state(); }
  Cards layout() const { return progress.course.view.layout(wests); }
};

Playouts::Playouts(const Course& start, Prior prior, bool wants_overtricks, u64 seed,
                   std::size_t memory_bytes, CodePath path, std::function<void()> check)
    : start_(start),
      prior_(std::move(prior)),
      wants_overtricks_(wants_overtricks),
      seed_(seed),
      solver_(memory_bytes, path, std::move(check)) {
  require(start.state().is_exact, "every card must be a group of its own");
  require(
      prior_.by_holding.size() == 4 * holdings && prior_.by_points.size() == Prior::most_points + 1,
      "the prior's tables are of the wrong size");
}

// For a contract, it asks only whether that makes.
int Playouts::tricks_on(const PlayState& state, Cards wests, int guess) {
  if (!wants_overtricks_) return state.needed - !solver_.makes(state, wests, state.needed);
  int low = 0, high = state.tricks_left;
  while (low < high) {
    guess = std::clamp(guess, low + 1, high);
    if (solver_.makes(state, wests, guess))
      low = guess;
    else
      high = guess - 1;
  }
  return low;
}

// The card that gives a trick away on the fewest layouts, and of those the most natural.
Card Playouts::monte_carlo(const Course& course, u32 samples) {
  work_ += work_per_choice;
  const PlayState& state = course.state();
  const OrderedMoves moves = declarer_moves(course.state(), course.working_cards());
  LayoutStream stream(prior_, start_, course, seed_ + course.key());

  // Those on which the best card so far fails go first, as any other is likely to fail there too.
  std::vector<Demand> demands;
  Card best = moves.all[0].card;
  u64 least = 0;
  int guess = state.tricks_left / 2;
  for (u32 draws = 0; draws < most_draws * samples && demands.size() < samples; ++draws) {
    const Layout layout = stream.next();
    const int tricks = guess =
        wants_overtricks_ ? tricks_on(state, layout.wests, guess) : state.needed;
    if (solver_.makes(state.with(best), layout.wests, tricks)) {
      demands.push_back({layout, tricks});
    } else if (solver_.makes(state, layout.wests, tricks)) {
      demands.insert(demands.begin(), {layout, tricks});
      least += layout.weight;
    }
  }
  u64 whole = 0;
  for (const Demand& demand : demands) whole += demand.layout.weight;
  const u64 handicap =
      whole * static_cast<u64>(std::max(state.tricks_left - plain_ending, 0)) / handicap_a_trick;
  for (u32 number = 1; number < moves.count && least > handicap; ++number) {
    const Card card = moves.all[number].card;
    u64 loss = handicap;
    for (auto demand = demands.begin(); demand != demands.end() && loss < least; ++demand) {
      if (solver_.makes(state.with(card), demand->layout.wests, demand->tricks)) continue;
      loss += demand->layout.weight;
      std::rotate(demands.begin(), demand, demand + 1);
    }
    if (loss < least) best = card, least = loss;
  }
  return best;
}

// It thinks again when twice as many layouts have come this way.
u32 Playouts::chosen(const Course& course, u32 meetings) {
  const int doublings = std::clamp(dear_tricks - course.state().tricks_left, 0, cheap_doublings);
  const u32 samples = std::clamp(meetings, fewest_samples << doublings, most_samples);
  Choice& choice = choices_[course.counting_key()];
  if (2 * choice.samples <= samples)
    choice = {course.view.bit_of(monte_carlo(course, samples)), samples};
  return choice.bit;
}

// Declarer's card, unless it is left to Monte Carlo play. If he has a choice, `key` gets its name.
std::optional<u32> Playouts::directed(Progress& progress, const Directions& directions, u64& key) {
  const Course& course = progress.course;
  PlayState state = course.state();
  if (progress.started < directions.start.size()) {
    const u32 bit = directions.start[progress.started];
    const bool follows_on =
        state.played && progress.started &&
        directions.start[progress.started - 1] == course.view.bit_of(state.trick[0]);
    if (is_forestalled(start_, course, bit))
      progress.started = directions.start.size();
    else if (const Card card = card_towards(start_, course, course.view.card_at(bit), follows_on))
      return course.view.bit_of(card);
  }
  if (wants_overtricks_ || state.needed <= 0) state.needed = state.tricks_left;
  // A card of the start that is still to come might give up the lead.
  if (!state.played && !progress.is_cashing && progress.started == directions.start.size())
    progress.is_cashing = can_cash_quickly(state, work_);
  if (const Card card = progress.is_cashing ? card_to_cash(state) : 0)
    return course.view.bit_of(card);
  progress.is_cashing = false;
  if (progress.proven)
    if (const std::optional<u32> bit = progress.proven->card()) return bit;
  const Cards legal = state.legal(state.own[state.turn() / 2]);
  if (solver::run_tops(legal) == first_of(legal)) return course.view.bit_of(last_of(legal));
  key = course.key();
  const auto found = directions.cards.find(key);
  return found == directions.cards.end() ? std::nullopt : std::optional(found->second);
}

// The first card in their order that gives declarer nothing.
u32 Playouts::defenders_card(const Trial& trial) {
  const Course& course = trial.progress.course;
  const Cards layout = trial.layout();
  const u64 deception =
      trial.is_deceptive ? scramble(seed_ + trial.wests, trial.played / 4) | 1 : 0;
  const OrderedMoves moves = defender_moves(course, layout, deception);
  const bool is_open =
      moves.count > 1 && !trial.progress.is_cashing && has_a_choice(course, layout);
  // For a contract, `to_come` is only the least that declarer can take.
  for (int more = 1; is_open && more <= (wants_overtricks_ ? 1 : overtricks_denied); ++more)
    for (const ScoredMove& move : moves)
      if (!solver_.makes(course.state().with(move.card), layout, trial.to_come + more))
        return course.view.bit_of(move.card);
  return course.view.bit_of(moves.all[0].card);
}

void Playouts::advance(Trial& trial, u32 bit, const Directions& directions) {
  work_ += work_per_card;
  const bool is_declarers = trial.state().turn() % 2 == 0;
  const int needed = trial.state().needed;
  trial.playout->cards[trial.played++] = static_cast<u8>(bit);
  trial.progress.play(bit, directions);
  const PlayState& state = trial.state();
  trial.won += needed - state.needed;
  trial.to_come -= needed - state.needed;
  const int least = wants_overtricks_ ? 0 : state.needed;
  if (!trial.progress.is_cashing) {
    trial.playout->settled = static_cast<u8>(trial.played);
    if (is_declarers && state.tricks_left) {
      const Cards layout = trial.layout();
      while (trial.to_come >= least && !solver_.makes(state, layout, trial.to_come))
        --trial.to_come;
    }
  }
  trial.is_over = wants_overtricks_ ? !state.tricks_left : least <= 0 || trial.to_come < least;
}

std::vector<Playout> Playouts::play(std::span<const Hand> wests,
                                    std::span<const bool> are_deceptive,
                                    const Directions& directions, u32 traffic) {
  require(wests.size() == are_deceptive.size(), "one kind of defence a layout");
  const int needed = start_.state().needed;
  const auto reported = [&](int tricks) {
    return static_cast<u8>(wants_overtricks_ ? tricks : std::min(tricks, needed));
  };
  std::vector<Playout> playouts(wests.size());
  std::vector<Trial> trials;
  for (std::size_t place = 0; place < wests.size(); ++place)
    trials.push_back(
        {{start_, directions.proven}, wests[place], are_deceptive[place], &playouts[place]});

  // Step 1. Solve each layout. Those of one shape go together, as they share the solver's entries.
  std::ranges::stable_sort(
      trials, {}, [](const Trial& trial) { return shape_code<PortableBits>(trial.wests); });
  int guess = needed;
  for (Trial& trial : trials) {
    trial.to_come = tricks_on(trial.state(), trial.layout(), guess);
    guess = trial.to_come;
    trial.playout->cards.fill(Playout::no_card);
    trial.playout->ceiling = reported(trial.to_come);
    trial.is_over = !wants_overtricks_ && trial.to_come < needed;
  }

  std::unordered_map<u64, u32> meetings;
  while (!trials.empty()) {
    solver_.check_if_due();
    // Step 2. Play on each layout up to a choice that is left to Monte Carlo play.
    for (Trial& trial : trials) {
      while (!trial.is_over) {
        u64& key = trial.playout->keys[trial.played];
        const std::optional<u32> bit = trial.state().turn() % 2
                                           ? defenders_card(trial)
                                           : directed(trial.progress, directions, key);
        if (!bit) {
          meetings[key] += traffic;
          break;
        }
        advance(trial, *bit, directions);
      }
      trial.playout->tricks = reported(trial.won + trial.to_come);
    }
    std::erase_if(trials, [](const Trial& trial) { return trial.is_over; });
    // Step 3. Make each of those choices once.
    for (Trial& trial : trials) {
      const u32 met = meetings[trial.playout->keys[trial.played]];
      advance(trial, chosen(trial.progress.course, met), directions);
    }
  }
  return playouts;
}

u32 Playouts::card(std::span<const u32> played, const Directions& directions) {
  Progress progress{start_, directions.proven};
  u64 key = 0;
  for (const u32 bit : played) {
    if (progress.course.state().turn() % 2 == 0) directed(progress, directions, key);
    progress.play(bit, directions);
  }
  require_declarers_turn(progress.course);
  const std::optional<u32> bit = directed(progress, directions, key);
  return bit ? *bit : chosen(progress.course, 0);
}

std::vector<u32> Playouts::options(std::span<const u32> played) const {
  Course course = start_;
  for (const u32 bit : played) course = course.after(bit);
  require_declarers_turn(course);
  std::vector<u32> bits;
  for (const ScoredMove& move : declarer_moves(course.state(), course.working_cards()))
    if (is_plausible(course, move.card)) bits.push_back(course.view.bit_of(move.card));
  return bits;
}

}  // namespace redouble::single_dummy

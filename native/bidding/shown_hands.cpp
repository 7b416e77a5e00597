// Finds fitting hands by filtering random ones, and for rare calls by a random walk.
#include "bidding/shown_hands.hpp"

#include <numeric>

namespace redouble::bidding {
namespace {

constexpr std::size_t pool_size = 1 << 18;
// These bound what a rare call costs the calls before it.
constexpr std::size_t most_hands = 2048, most_hands_by_walk = 384;
constexpr std::size_t summary_size = block_size, trial_size = block_size;
constexpr u32 walker_count = block_size, changes_a_step = 3;
constexpr u32 steps_before_first_use = 3, steps_between_uses = 1;

Random fixed_random() {
  return Random({scramble(1, 1), scramble(1, 2), scramble(1, 3), scramble(1, 4)});
}

// Draws bit numbers, several from each random word, until one is among `cards`.
Hand card_from(Hand cards, Random& random) {
  constexpr u32 bits_per_draw = 6, draws_per_word = 64 / bits_per_draw;
  for (;;) {
    u64 word = random.word();
    for (u32 draw = 0; draw < draws_per_word; ++draw, word >>= bits_per_draw) {
      if (const Hand card = (Hand{1} << (word % hand_bits)) & cards) return card;
    }
  }
}

Hand random_hand(Random& random) {
  Hand hand = 0;
  for (u32 card = 0; card < ranks; ++card) hand |= card_from(whole_pack & ~hand, random);
  return hand;
}

// About how many more tries should give the missing hands. Results never depend on this.
std::size_t needed_for(std::size_t missing, std::size_t found, std::size_t tried) {
  constexpr std::size_t spare = 12, fewest = 32, growth = 8;
  const std::size_t expected = (missing + spare) * (tried + 1) / (found + 1);
  return std::clamp(expected, fewest, std::max(growth * tried, summary_size + spare));
}

template <class Test>
void keep_where(std::vector<Hand>& hands, Test keeps) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < hands.size(); ++i) {
    if (keeps(i)) hands[kept++] = hands[i];
  }
  hands.resize(kept);
}

// Each walker takes its changed hand, if the filter keeps that.
template <class Filter>
void move_where(std::vector<Hand>& walkers, const std::vector<Hand>& changed, Filter filter) {
  std::vector<Hand> kept = changed;
  keep_where(kept, [&](std::size_t i) { return changed[i] != walkers[i]; });
  filter(kept);
  for (std::size_t i = 0, next = 0; next < kept.size(); ++i) {
    if (changed[i] != walkers[i] && changed[i] == kept[next]) walkers[i] = kept[next++];
  }
}

}  // namespace

ShownHands::ShownHands() : random_(fixed_random()) {}

ShownHands::ShownHands(std::shared_ptr<ShownHands> before, std::shared_ptr<Situation> situation,
                       std::vector<Reading> readings, std::size_t fewest)
    : before_(std::move(before)),
      situation_(std::move(situation)),
      readings_(std::move(readings)),
      fewest_(std::min(fewest, summary_size)),
      random_(fixed_random()) {}

std::span<const Hand> ShownHands::first(std::size_t count) {
  for (collect(count); hands_.size() < count; collect(count)) {
    if (!extend(needed_for(count - hands_.size(), hands_.size(), collected_))) break;
  }
  return std::span(hands_).first(std::min(count, hands_.size()));
}

std::size_t ShownHands::reading() {
  first(1);
  return reading_;
}

// The hands that fit among one block of candidates, or more if those are too few.
std::span<const Hand> ShownHands::sample() {
  if (sample_size_ == 0) {
    const std::size_t fitting = fitting_among(candidates(summary_size).size());
    sample_size_ = first(std::max(fitting, fewest_)).size();
  }
  return std::span(hands_).first(sample_size_);
}

Summary ShownHands::summary(i32 node, Situation& asker) {
  if (fewest_ == 0) return before_->summary(node, asker);
  sample();
  const RuleGraph& graph = asker.graph();
  auto known = std::ranges::find_if(summaries_, [&](const auto& each) {
    return !each.first.owner_before(graph.identity) && !graph.identity.owner_before(each.first);
  });
  if (known == summaries_.end()) {
    std::erase_if(summaries_, [](const auto& each) { return each.first.expired(); });
    known = summaries_.insert(summaries_.end(), {graph.identity, {}});
  }
  if (const Summary* found = known->second.find(static_cast<u32>(node))) return *found;
  std::array<i32, summary_size> values;
  asker.values(node, sample(), values.data());
  const Summary summary = graph.kernels.summarize(std::span(values).first(sample_size_));
  known->second.add(static_cast<u32>(node), summary);
  return summary;
}

void ShownHands::keep_fitting(std::vector<Hand>& hands, bool earlier_too) {
  if (!before_) return;
  reading();
  for (const Filter filter : {&ShownHands::keep_promising, &ShownHands::keep_making}) {
    earlier_too ? keep_by_all(filter, hands) : (this->*filter)(hands);
  }
}

std::span<const ShownHands::Candidate> ShownHands::candidates(std::size_t count) {
  reading();
  while (candidates_.size() < count && extend(count - candidates_.size())) {
  }
  return std::span(candidates_).first(std::min(count, candidates_.size()));
}

// Adds candidates. If no hand fits the reading, it starts again with the next.
bool ShownHands::extend(std::size_t missing) {
  if (!before_) {
    if (candidates_.size() >= pool_size) return false;
    for (u32 i = 0; i < block_size; ++i) {
      candidates_.push_back({random_hand(random_), 0, Candidate::fits});
    }
    return true;
  }
  if (take_from_before(missing)) return true;
  collect(most_hands_by_walk);
  if (!hands_.empty()) return random_walk();
  ++reading_;
  taken_ = collected_ = most_candidates_ = 0;
  candidates_.clear();
  return true;
}

bool ShownHands::take_from_before(std::size_t missing) {
  if (most_candidates_ != 0 && candidates_.size() >= most_candidates_) return false;
  const std::size_t step = needed_for(missing, candidates_.size(), taken_);
  const std::span<const Candidate> earlier = before_->candidates(taken_ + step).subspan(taken_);
  std::vector<Hand> promising(earlier.size());
  std::ranges::transform(earlier, promising.begin(), &Candidate::hand);
  keep_promising(promising);
  for (std::size_t i = 0, next = 0; next < promising.size(); ++i) {
    if (earlier[i].hand != promising[next]) continue;
    candidates_.push_back({promising[next], static_cast<u32>(taken_ + i), Candidate::untested});
    ++next;
  }
  taken_ += earlier.size();
  if (most_candidates_ == 0 && candidates_.size() >= trial_size) {
    most_candidates_ = most_hands * (trial_size + 1) / (fitting_among(trial_size) + 1);
  }
  if (most_candidates_ != 0 && candidates_.size() > most_candidates_)
    candidates_.resize(most_candidates_);
  return !earlier.empty();
}

// Until there are so many hands, or no more candidates.
void ShownHands::collect(std::size_t count) {
  while (hands_.size() < count && collected_ < candidates_.size()) {
    if (candidates_[collected_].verdict == Candidate::untested) {
      const std::size_t step = needed_for(count - hands_.size(), hands_.size(), collected_);
      test_run(collected_, std::min(step, candidates_.size() - collected_));
    }
    const Candidate& next = candidates_[collected_++];
    if (next.verdict == Candidate::fits) hands_.push_back(next.hand);
  }
}

std::size_t ShownHands::fitting_among(std::size_t count) {
  test_run(0, count);
  const auto tested = std::span(candidates_).first(count);
  return static_cast<std::size_t>(std::ranges::count(tested, Candidate::fits, &Candidate::verdict));
}

void ShownHands::test_run(std::size_t start, std::size_t count) {
  std::vector<u32> places(count);
  std::iota(places.begin(), places.end(), static_cast<u32>(start));
  test(places);
}

void ShownHands::test(std::span<const u32> places) {
  std::vector<u32> untested, places_before;
  for (const u32 place : places) {
    if (candidates_[place].verdict != Candidate::untested) continue;
    untested.push_back(place);
    places_before.push_back(candidates_[place].place_before);
  }
  if (untested.empty()) return;
  before_->test(places_before);
  std::vector<Hand> fitting;
  for (const u32 place : places_before) {
    const Candidate& earlier = before_->candidates_[place];
    if (earlier.verdict == Candidate::fits) fitting.push_back(earlier.hand);
  }
  keep_making(fitting);
  std::size_t next = 0;
  for (const u32 place : untested) {
    const bool fits = next < fitting.size() && fitting[next] == candidates_[place].hand;
    candidates_[place].verdict = fits ? Candidate::fits : Candidate::fails;
    next += fits;
  }
}

// When random hands run out, more come from changing one card at a time and undoing each change
// that no longer fits. That is Metropolis's walk, which favours no fitting hand over another. The
// full tests are dear, so they come only after a few changes, and may undo them all.
bool ShownHands::random_walk() {
  if (hands_.size() >= most_hands_by_walk) return false;
  const u32 steps = walkers_.empty() ? steps_before_first_use : steps_between_uses;
  while (walkers_.size() < walker_count) walkers_.push_back(hands_[random_.below(hands_.size())]);
  for (u32 step = 0; step < steps; ++step) {
    std::vector<Hand> moved = walkers_, changed(walker_count);
    for (u32 change = 0; change < changes_a_step; ++change) {
      for (u32 i = 0; i < walker_count; ++i) {
        const Hand hand = moved[i], dropped = card_from(hand, random_);
        changed[i] = hand ^ dropped ^ card_from(whole_pack & ~hand, random_);
      }
      move_where(moved, changed,
                 [&](auto& hands) { keep_by_all(&ShownHands::keep_promising, hands); });
    }
    move_where(walkers_, moved, [&](auto& hands) { keep_by_all(&ShownHands::keep_making, hands); });
  }
  for (const Hand hand : walkers_) candidates_.push_back({hand, 0, Candidate::fits});
  return true;
}

// By one kind of test, for this call and then the earlier ones.
void ShownHands::keep_by_all(Filter filter, std::vector<Hand>& hands) const {
  for (const ShownHands* call = this; call->before_; call = call->before_.get()) {
    (call->*filter)(hands);
  }
}

void ShownHands::keep_promising(std::vector<Hand>& hands) const {
  if (reading_ == readings_.size()) return;
  const std::vector<i32>& wanted = readings_[reading_].wanted;
  if (wanted.size() == 1) return situation_->keep_promising(wanted[0], hands);
  std::vector<u8> is_wanted(hands.size());
  std::vector<Hand> meeting;
  for (const i32 condition : wanted) {
    meeting = hands;
    situation_->keep_promising(condition, meeting);
    for (std::size_t i = 0, next = 0; next < meeting.size(); ++i) {
      if (hands[i] == meeting[next]) is_wanted[i] = 1, ++next;
    }
  }
  keep_where(hands, [&](std::size_t i) { return is_wanted[i] != 0; });
}

void ShownHands::keep_making(std::vector<Hand>& hands) const {
  if (reading_ == readings_.size()) return;
  const auto& [wanted, ranked] = readings_[reading_];
  std::vector<u8> is_wanted(ranked.size() + 1);
  for (std::size_t place = 0; place < ranked.size(); ++place) {
    is_wanted[place] = std::ranges::find(wanted, ranked[place]) != wanted.end();
  }
  std::vector<i32> places(hands.size());
  situation_->first_true(ranked, hands, places.data());
  keep_where(hands, [&](std::size_t i) { return is_wanted[static_cast<u32>(places[i])] != 0; });
}

}  // namespace redouble::bidding

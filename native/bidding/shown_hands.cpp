// Finds fitting hands by filtering random ones, and for rare calls by a random walk.
#include "bidding/shown_hands.hpp"

namespace redouble::bidding {
namespace {

constexpr std::size_t pool_size = 1 << 18;
// These bound what a rare call costs the calls before it.
constexpr std::size_t most_hands = 2048, most_hands_by_walk = 384;
constexpr std::size_t summary_size = 128, shortest_step = 32, spare_hands = 6;
constexpr u32 walker_count = 64, steps_before_first_use = 10, steps_between_uses = 2;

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

template <class Test>
void keep_where(std::vector<Hand>& hands, Test keeps) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < hands.size(); ++i) {
    if (keeps(i)) hands[kept++] = hands[i];
  }
  hands.resize(kept);
}

}  // namespace

ShownHands::ShownHands() : random_(fixed_random()) {}

ShownHands::ShownHands(std::shared_ptr<ShownHands> before, std::shared_ptr<Situation> situation,
                       std::vector<Reading> readings)
    : before_(std::move(before)),
      situation_(std::move(situation)),
      readings_(std::move(readings)),
      random_(fixed_random()) {}

std::span<const Hand> ShownHands::first(std::size_t count) {
  while (hands_.size() < count && extend(count - hands_.size())) {
  }
  return std::span(hands_).first(std::min(count, hands_.size()));
}

std::size_t ShownHands::reading() {
  first(1);
  return reading_;
}

Summary ShownHands::summary(i32 node, Situation& asker) {
  const std::span<const Hand> sample = first(summary_size);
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
  asker.values(node, sample, values.data());
  const Summary summary = graph.kernels.summarize(std::span(values).first(sample.size()));
  known->second.add(static_cast<u32>(node), summary);
  return summary;
}

void ShownHands::keep_fitting(std::vector<Hand>& hands, bool earlier_too) {
  if (!before_) return;
  reading();
  // A call's own rules are the cheaper test, so those of all the calls go first.
  keep_wanted(hands);
  if (earlier_too) before_->keep_fitting(hands, true);
  keep_unbeaten(hands);
}

bool ShownHands::extend(std::size_t missing) {
  if (!before_) {
    if (hands_.size() >= pool_size) return false;
    for (u32 i = 0; i < block_size; ++i) hands_.push_back(random_hand(random_));
    return true;
  }
  if (hands_.size() >= most_hands) return false;
  if (take_from_before(missing)) return true;
  if (!hands_.empty()) return random_walk();
  ++reading_;
  taken_ = 0;
  return true;
}

// It takes about as many as should give the missing hands, since each costs the earlier calls too.
// The sequence is the same whatever the steps.
bool ShownHands::take_from_before(std::size_t missing) {
  const std::size_t expected = (missing + spare_hands) * (taken_ + 1) / (hands_.size() + 1);
  const std::size_t step = std::clamp(expected, shortest_step, std::max(8 * taken_, summary_size));
  const std::span<const Hand> earlier = before_->first(taken_ + step).subspan(taken_);
  if (earlier.empty()) return false;
  taken_ += earlier.size();
  std::vector<Hand> fitting(earlier.begin(), earlier.end());
  keep_wanted(fitting);
  keep_unbeaten(fitting);
  fitting.resize(std::min(fitting.size(), most_hands - hands_.size()));
  hands_.insert(hands_.end(), fitting.begin(), fitting.end());
  return true;
}

// When random hands run out, more come from changing one card at a time and undoing each change
// that no longer fits. That is Metropolis's walk, which favours no fitting hand over another.
bool ShownHands::random_walk() {
  if (hands_.size() >= most_hands_by_walk) return false;
  const u32 steps = walkers_.empty() ? steps_before_first_use : steps_between_uses;
  while (walkers_.size() < walker_count) walkers_.push_back(hands_[random_.below(hands_.size())]);
  std::vector<Hand> changed(walker_count), fitting;
  for (u32 step = 0; step < steps; ++step) {
    for (u32 i = 0; i < walker_count; ++i) {
      const Hand hand = walkers_[i], dropped = card_from(hand, random_);
      changed[i] = hand ^ dropped ^ card_from(whole_pack & ~hand, random_);
    }
    fitting = changed;
    keep_fitting(fitting, true);
    for (std::size_t i = 0, next = 0; i < walker_count && next < fitting.size(); ++i) {
      if (changed[i] == fitting[next]) walkers_[i] = fitting[next++];
    }
  }
  hands_.insert(hands_.end(), walkers_.begin(), walkers_.end());
  return true;
}

void ShownHands::keep_wanted(std::vector<Hand>& hands) const {
  if (reading_ == readings_.size()) return;
  const std::vector<i32>& wanted = readings_[reading_].wanted;
  if (wanted.size() == 1) return situation_->keep_true(wanted[0], hands);
  std::vector<u8> is_wanted(hands.size());
  std::vector<Hand> meeting;
  for (const i32 condition : wanted) {
    meeting = hands;
    situation_->keep_true(condition, meeting);
    for (std::size_t i = 0, next = 0; next < meeting.size(); ++i) {
      if (hands[i] == meeting[next]) is_wanted[i] = 1, ++next;
    }
  }
  keep_where(hands, [&](std::size_t i) { return is_wanted[i] != 0; });
}

void ShownHands::keep_unbeaten(std::vector<Hand>& hands) const {
  if (reading_ == readings_.size() || readings_[reading_].ranked.empty()) return;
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

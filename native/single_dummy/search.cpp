#include "single_dummy/search.hpp"

#include <stdexcept>
#include <utility>

#include "single_dummy/cashing.hpp"
#include "single_dummy/move_ordering.hpp"

namespace redouble::single_dummy {
namespace {

// For the lines and the positions met, beside the solver's cache.
constexpr u64 most_bytes = 320 << 20;

u64 hash_of(const Scene& scene, const Layouts& layouts) {
  u64 sum = scene.hash() + scene.is_exact;
  for (const Layout& layout : layouts)
    sum = solver::hashed(std::rotl(solver::hashed(std::rotl(sum, 29) + layout.wests), 31) +
                         layout.weight);
  return sum;
}

}  // namespace

Planner::Planner(std::size_t memory_bytes, CodePath path, std::function<void()> check)
    : solver_(memory_bytes, std::move(check)), path_(path) {}

// The solver's cache is never cleared: the layouts share two hands, and so most of their endings.
bool Planner::makes(const Scene& scene, Cards wests) {
  ++work_;
  const bool do_we_lead = scene.leader % 2 == 0;
  solver::Ending ending{};
  ending.all = scene.own[0] | scene.own[1] | scene.theirs;
  ending.tricks_left = scene.tricks_left;
  ending.target = do_we_lead ? scene.needed : scene.tricks_left - scene.needed + 1;
  std::array<Card, 4> trick = scene.trick;
  for (u32 turn = 0; turn < 4; ++turn) {
    const Cards hand = ending.hands[turn] = scene.hand((scene.leader + turn) % 4, wests);
    for (u32 suit = 0; suit < 4; ++suit) {
      const u64 length = bit_tables.length[holding(hand, suit)];
      ending.shapes[turn] |= ((u64{1} << length) - 1) << 16 * suit;
      ending.lengths |= length << (16 * suit + 4 * turn);
    }
    if (trick[turn] & scene.theirs) trick[turn] = last_of(hand & scene.group_of(trick[turn]));
  }
  const solver::Question question{ending, scene.trumps != 0, {trick.data(), scene.played}};
#if REDOUBLE_HAS_FAST_PATH
  if (path_ == CodePath::bmi2) return search_with_avx2(solver_, question).makes() == do_we_lead;
#endif
  return search_portably(solver_, question).makes() == do_we_lead;
}

void Planner::makes(const View& view, std::span<const Hand> wests, bool* verdicts) {
  const Scene& scene = view.scene();
  for (const Hand hand : wests) {
    const Cards layout = view.layout(hand);
    *verdicts++ = scene.needed <= 0 || (scene.needed <= scene.tricks_left && makes(scene, layout));
  }
}

// The weight that is lost even double dummy, counted up to `limit`. `rest` gets the other layouts.
u64 Planner::sure_loss(const Scene& scene, const Layouts& layouts, u64 limit, Layouts& rest) {
  u64 loss = 0;
  rest.clear();
  rest.reserve(layouts.size());
  for (const Layout& layout : layouts) {
    if (work() < effort_.work_limit && makes(scene, layout.wests))
      rest.push_back(layout);
    else if ((loss += layout.weight) >= limit)
      break;
  }
  is_stopped_ |= work() >= effort_.work_limit;
  return loss;
}

bool Planner::must_stop() {
  if (++nodes_ % 64 == 0) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    is_stopped_ |= taken.count() > effort_.seconds;
    solver_.check_if_due();
  }
  return is_stopped_ |= work() >= effort_.work_limit || bytes() > most_bytes;
}

Planner::Result Planner::follow(const Scene& scene, const Layouts& layouts, Step step) {
  Layouts won = lines_->won(scene, step, layouts);
  const u64 loss = weight_of(layouts) - weight_of(won);
  return {step, std::move(won), loss};
}

Planner::Result Planner::solve(const Scene& scene, const Layouts& layouts, u64 slack, int detours,
                               Step guide) {
  work_ += 2 + layouts.size() / 4;
  if (layouts.empty() || must_stop()) return follow(scene, layouts, guide);
  if (scene.played == 0) return start_trick(scene, layouts, slack, detours, guide);
  if (scene.played == 4) return end_trick(scene, layouts, slack, detours, guide);
  return scene.turn() % 2 ? defend(scene, layouts, slack, detours, guide)
                          : choose(scene, layouts, slack, detours, guide);
}

Planner::Result Planner::start_trick(const Scene& scene, const Layouts& layouts, u64 slack,
                                     int detours, Step guide) {
  if (scene.needed <= 0) return {cashing_out, layouts, 0};
  if (scene.needed > scene.tricks_left) return follow(scene, layouts, giving_up);
  const auto [place, is_new] = known_.try_emplace(scene);
  Known& known = place->second;
  if (is_new && scene.leader % 2 == 0) known.can_cash = is_seen_to_cash(scene, work_);
  if (known.can_cash) return {cashing_out, layouts, 0};

  const u64 key = hash_of(scene, layouts);
  const auto earlier = attempts_.find(key);
  Step likeliest = guide;
  u64 most = lines_->weight_known_won(guide, layouts);
  for (const Step step : known.steps) {
    if (step == giving_up) break;
    const u64 weight = lines_->weight_known_won(step, layouts);
    if (weight > most || likeliest == giving_up) likeliest = step, most = weight;
  }
  Result best = follow(scene, layouts, likeliest);
  if (guide != likeliest && guide != giving_up && best.loss) {
    if (Result guided = follow(scene, layouts, guide); guided.loss < best.loss)
      best = std::move(guided);
  }
  if (!best.loss) return best;
  if (earlier != attempts_.end() && earlier->second.scene == &known) {
    const Attempt& attempt = earlier->second;
    if (attempt.step != best.step && attempt.step != giving_up) {
      if (Result old = follow(scene, layouts, attempt.step); old.loss < best.loss)
        best = std::move(old);
    }
    const bool was_as_wide = attempt.detours >= detours && attempt.margin <= effort_.margin;
    if ((was_as_wide || !attempt.is_narrow) && attempt.slack >= std::min(slack, best.loss)) {
      is_narrow_ |= attempt.is_narrow;
      return best;
    }
  }

  const bool was_narrow = std::exchange(is_narrow_, false);
  slack = std::min(slack, best.loss);
  Result found = scene.turn() % 2 ? defend(scene, layouts, slack, detours, best.step)
                                  : choose(scene, layouts, slack, detours, best.step);
  if (found.loss < slack) {
    best = std::move(found);
    lines_->note(best.step, layouts, best.won);
    std::shift_right(known.steps.begin(), known.steps.end(), 1);
    known.steps[0] = best.step;
  }
  if (!is_stopped_ && best.loss)
    attempts_[key] = {&known, best.step, detours, effort_.margin, slack, is_narrow_};
  is_narrow_ |= was_narrow;
  return best;
}

Planner::Result Planner::choose(const Scene& scene, const Layouts& layouts, u64 slack, int detours,
                                Step guide) {
  const Options options = own_options(scene, lines_->card(guide));
  Result best{giving_up, {}, weight_of(layouts)};
  slack = std::min(slack, best.loss);
  const auto attempt = [&](Card card, const Layouts& rest, u64 loss, int detours_left) {
    const u32 event = place_of(card);
    Result result =
        solve(scene.with(card), rest, slack - loss, detours_left, lines_->after(guide, event));
    if (loss + result.loss >= slack) return;
    const Branch branch{event, result.step};
    best = {lines_->add({&branch, 1}), std::move(result.won), loss + result.loss};
    slack = best.loss;
  };
  if (options.count == 1) {
    attempt(options.all[0].card, layouts, 0, detours);
    return best;
  }

  // The first choice is the card that loses least double dummy, or the guide's if it may be
  // bettered.
  Card first = 0;
  Layouts rest, first_rest;
  u64 least = slack;
  for (const Option& option : options) {
    if (const u64 loss = sure_loss(scene.with(option.card), layouts, least, rest); loss < least) {
      first = option.card, least = loss;
      first_rest.swap(rest);
      if (!loss || (detours && first == lines_->card(guide))) break;
    }
  }
  if (is_stopped_) return follow(scene, layouts, guide);
  if (!first) return best;
  attempt(first, first_rest, least, detours);

  for (const Option& option : options) {
    if (option.card == first || !slack) continue;
    if (!detours || slack <= effort_.margin || is_stopped_) {
      is_narrow_ = true;
      break;
    }
    is_narrow_ |= effort_.margin != 0;
    const u64 reached = slack;
    if (best.step != giving_up) slack -= effort_.margin;
    if (const u64 loss = sure_loss(scene.with(option.card), layouts, slack, rest); loss < slack)
      attempt(option.card, rest, loss, detours - 1);
    slack = std::min(reached, best.loss);
  }
  return best;
}

// A layout that one defence beats is left out of the rest. Which layouts are given up thus depends
// on the order, so a detour starts instead with a later defence that cost some too.
Planner::Result Planner::defend(const Scene& scene, const Layouts& layouts, u64 slack, int detours,
                                Step guide) {
  Options options = their_options(scene);
  Result best{giving_up, {}, weight_of(layouts)};
  slack = std::min(slack, best.loss);
  for (Cards started = 0;;) {
    std::array<Branch, 2 * ranks> branches;
    u32 count = 0, costliest = 0;
    u64 loss = 0, greatest = 0;
    Layouts alive = layouts;
    started |= options.all[0].card;
    for (u32 number = 0; number < options.count && loss < slack; ++number) {
      const Card top = options.all[number].card;
      const Cards group = scene.group_from(top);
      const Layouts tried = allowing(scene, group, alive);
      if (tried.empty()) continue;
      const Result result = solve(scene.with_one_of(group), tried, slack - loss, detours,
                                  lines_->after(guide, place_of(top)));
      branches[count++] = {place_of(top), result.step};
      if (loss && result.loss > greatest && !(top & started) &&
          allowing(scene, group, layouts).size() > tried.size())
        costliest = number, greatest = result.loss;
      loss += strike_out(alive, tried, result.won);
    }
    if (loss < slack) {
      best = {lines_->add({branches.data(), count}), std::move(alive), loss};
      slack = loss;
    }
    if (!greatest) return best;
    if (!detours || greatest <= effort_.margin || is_stopped_) {
      is_narrow_ = true;
      return best;
    }
    --detours;
    const auto front = options.all.begin();
    std::rotate(front, front + costliest, front + costliest + 1);
  }
}

Planner::Result Planner::end_trick(const Scene& scene, const Layouts& layouts, u64 slack,
                                   int detours, Step guide) {
  const Passage passage(scene, layouts);
  std::array<Branch, 4> branches;
  u32 count = 0;
  u64 loss = 0;
  Layouts alive = passage.later();
  const u32 winners = scene.winners();
  for (const u32 seat : {west, east, south, north}) {
    if (!(winners >> seat & 1)) continue;
    Result result =
        solve(scene.next_trick(seat), alive, slack - loss, detours, lines_->after(guide, seat));
    if ((loss += result.loss) >= slack) return {giving_up, {}, weight_of(layouts)};
    branches[count++] = {seat, result.step};
    alive = std::move(result.won);
  }
  return {lines_->add({branches.data(), count}), passage.leading_to(alive), loss};
}

std::optional<Line> Planner::search(const View& view, std::span<const Hand> wests,
                                    std::span<const u64> weights, u64 slack, const Line* guide,
                                    const Effort& effort) {
  const Scene& scene = view.scene();
  if (wests.size() != weights.size()) throw std::invalid_argument("one weight a layout");
  if (guide && (guide->lines != lines_ || guide->view.scene() != scene))
    throw std::invalid_argument("the guide is from another search");
  effort_ = effort, start_ = std::chrono::steady_clock::now();
  is_stopped_ = is_narrow_ = false;
  if (scene.needed <= 0) return Line{lines_, view, cashing_out};
  if (scene.needed > scene.tricks_left) return {};
  Layouts layouts;
  for (std::size_t place = 0; place < wests.size(); ++place) {
    if (!weights[place]) throw std::invalid_argument("a layout without weight");
    layouts.push_back({view.layout(wests[place]), weights[place]});
  }
  merge(layouts);
  Result best = follow(scene, layouts, guide ? guide->step : giving_up);
  if (const u64 limit = std::min(slack, best.loss)) {
    Result found = solve(scene, layouts, limit, effort.detours, best.step);
    if (found.loss < limit) best = std::move(found);
  }
  if (best.loss >= slack || best.step == giving_up) return {};
  return Line{lines_, view, best.step};
}

}  // namespace redouble::single_dummy

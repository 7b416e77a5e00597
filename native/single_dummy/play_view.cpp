// Translates between real cards and the closed-up ranks of a state.
#include "single_dummy/play_view.hpp"

#include "single_dummy/cashing.hpp"

namespace redouble::single_dummy {
namespace {

constexpr u8 no_card = hand_bits;

}  // namespace

PlayView::PlayView(std::array<Hand, 2> own, Hand theirs, Hand demoted, bool is_exact, u32 trump,
                   u32 leader, int needed)
    : trump_(trump) {
  const Hand ours = own[0] | own[1], all = ours | theirs;
  const int size = std::popcount(own[0]);
  require(trump <= notrump && leader < 4, "no such strain or seat");
  require(!(all & ~whole_pack) && !(demoted & ~ours), "no such card");
  require(std::popcount(own[1]) == size && std::popcount(theirs) == 2 * size &&
              std::popcount(all) == 4 * size,
          "the hands are uneven or share a card");
  state_ = {.trumps = trump < notrump ? solver::first_suit : 0,
            .is_exact = is_exact,
            .leader = leader,
            .tricks_left = size,
            .needed = needed};
  bits_.fill(no_card);
  for (u32 suit = 0; suit < 4; ++suit) {
    const Hand whole = solver::first_suit << suit_bits * suit, lowest = first_of(theirs & whole);
    const Hand beating = lowest ? ours & whole & (0 - lowest) : ours & whole;
    const Hand lowered = demoted & beating, kept = (theirs & whole) | (beating ^ lowered);
    require(!lowered || (lowest && !(beating & ~lowered & (last_of(lowered) - 1))),
            "only the lowest cards can be demoted");
    u32 place = suit_bits * ((suit - trump) % 4);
    for (Hand rest : {kept, all & whole & ~kept}) {
      for (Hand real; (real = last_of(rest)); rest ^= real, ++place) {
        bits_[place] = static_cast<u8>(place_of(real));
        (real & theirs ? state_.theirs : state_.own[(real & own[1]) != 0]) |= Card{1} << place;
        if (real & lowered) state_.doubtful |= Card{1} << place;
      }
    }
  }
}

Card PlayView::card_at(u32 bit) const {
  const auto found = std::find(bits_.begin(), bits_.end(), bit);
  require(bit < no_card && found != bits_.end(), "the card is not in play");
  return Card{1} << (found - bits_.begin());
}

Hand PlayView::real(Cards cards) const {
  Hand hand = 0;
  for (; cards; cards &= cards - 1) hand |= Hand{1} << bit_of(cards);
  return hand;
}

PlayView PlayView::after(u32 bit, std::vector<u32>* events) const {
  PlayView next = *this;
  Card card = card_at(bit), event = card;
  require(!(card & state_.table()), "the card is on the table");
  if (state_.turn() % 2 == 0) {
    require(card & state_.legal(state_.own[state_.turn() / 2]), "the card cannot be played");
  } else {
    require(card & state_.theirs, "the card is not a defender's");
    event = first_of(state_.group_of(card));
    const Card stand_in = first_of(state_.group_of(card) & ~state_.table());
    std::swap(next.bits_[place_of(card)], next.bits_[place_of(stand_in)]);
    card = stand_in;
  }
  if (events) events->push_back(place_of(event));
  next.trick_[state_.played] = bit;
  next.state_ = state_.with(card);
  if (next.state_.played < 4) return next;

  u32 best = 0;
  for (u32 turn = 1; turn < 4; ++turn)
    if (takes_trick(next.trick_[turn], next.trick_[best], trump_)) best = turn;
  const u32 winner = (state_.leader + best) % 4;
  if (events) events->push_back(winner);
  for (Cards gone = next.state_.table(); (card = last_of(gone)); gone ^= card)
    for (u32 place = place_of(card); place % suit_bits < ranks; ++place)
      next.bits_[place] = next.bits_[place + 1];
  next.state_ = next.state_.next_trick(winner);
  return next;
}

std::optional<PlayView> PlayView::exchanging(u32 bit, u32 other_bit) const {
  const Card card = card_at(bit), other = card_at(other_bit);
  const Cards doubtful = state_.doubtful;
  const Cards alike = state_.own[state_.turn() / 2] & (card & doubtful ? doubtful : ~doubtful);
  if ((card | other) & ~solver::run_from(first_of(card | other), alike)) return {};
  PlayView exchanged = *this;
  std::swap(exchanged.bits_[place_of(card)], exchanged.bits_[place_of(other)]);
  return exchanged;
}

Cards PlayView::layout(Hand wests) const {
  Cards held = 0;
  for (Cards rest = state_.theirs; rest; rest &= rest - 1)
    held |= solver::only_if(wests >> bits_[place_of(rest)] & 1, first_of(rest));
  require(std::popcount(held) == state_.tricks_left && !(state_.card_of(west) & ~held) &&
              !(state_.card_of(east) & held),
          "the layout does not fit the play");
  for (const u32 seat : {west, east}) {
    const Card card = state_.card_of(seat);
    require(!card || (card & state_.legal(state_.hand(seat, held))), "a revoke");
  }
  return state_.is_exact ? held : canonical_form(state_, held);
}

std::optional<u32> PlayLine::card() const {
  const PlayState& state = view.state();
  if (state.turn() % 2 || state.needed <= 0) return {};
  const Card chosen = id == cashing_out ? card_to_cash(state) : graph->card(id);
  if (!chosen) return {};
  return view.bit_of(chosen);
}

std::optional<PlayLine> PlayLine::after(u32 bit) const {
  const PlayState& state = view.state();
  std::optional<PlayView> before = view;
  if (state.turn() % 2 == 0 && state.needed > 0) {
    const std::optional<u32> own = card();
    if (!own || !(before = view.exchanging(*own, bit))) return {};
  }
  std::vector<u32> events;
  PlayLine next{graph, before->after(bit, &events), id};
  for (const u32 event : events) next.id = graph->after(next.id, event);
  if (next.id == giving_up) return {};
  return next;
}

void PlayLine::wins(std::span<const Hand> wests, bool* verdicts) const {
  Layouts given;
  for (const Hand hand : wests) given.push_back({view.layout(hand), 1});
  Layouts merged = given;
  merge(merged);
  const Layouts won = graph->won(view.state(), id, merged);
  for (const Layout& layout : given) *verdicts++ = has(won, layout.wests);
}

}  // namespace redouble::single_dummy

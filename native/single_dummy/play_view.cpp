#include "single_dummy/play_view.hpp"

#include <stdexcept>

#include "single_dummy/cashing.hpp"

namespace redouble::single_dummy {
namespace {

constexpr u8 no_card = 64;

void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

}  // namespace

View::View(std::array<Hand, 2> own, Hand theirs, Hand demoted, bool is_exact, u32 trump, u32 leader,
           int needed)
    : trump_(trump) {
  const Hand ours = own[0] | own[1], all = ours | theirs;
  const int size = std::popcount(own[0]);
  require(trump <= 4 && leader < 4, "no such strain or seat");
  require(!(all & ~whole_pack) && !(demoted & ~ours), "no such card");
  require(std::popcount(own[1]) == size && std::popcount(theirs) == 2 * size &&
              std::popcount(all) == 4 * size,
          "the hands are uneven or share a card");
  scene_ = {.trumps = trump < 4 ? solver::first_suit : 0,
            .is_exact = is_exact,
            .leader = leader,
            .tricks_left = size,
            .needed = needed};
  bits_.fill(no_card);
  for (u32 suit = 0; suit < 4; ++suit) {
    const Hand whole = solver::first_suit << 16 * suit, lowest = first_of(theirs & whole);
    const Hand beating = lowest ? ours & whole & (0 - lowest) : ours & whole;
    const Hand sunk = demoted & beating, kept = (theirs & whole) | (beating ^ sunk);
    require(!sunk || (lowest && !(beating & ~sunk & (last_of(sunk) - 1))),
            "only the lowest cards can be demoted");
    u32 place = 16 * ((suit - trump) % 4);
    for (Hand rest : {kept, all & whole & ~kept}) {
      for (Hand real; (real = last_of(rest)); rest ^= real, ++place) {
        bits_[place] = static_cast<u8>(place_of(real));
        (real & theirs ? scene_.theirs : scene_.own[(real & own[1]) != 0]) |= Card{1} << place;
        if (real & sunk) scene_.doubtful |= Card{1} << place;
      }
    }
  }
}

Card View::card_at(u32 bit) const {
  const auto found = std::find(bits_.begin(), bits_.end(), bit);
  require(bit < no_card && found != bits_.end(), "the card is not in play");
  return Card{1} << (found - bits_.begin());
}

View View::after(u32 bit, std::vector<u32>* events) const {
  View next = *this;
  Card card = card_at(bit), event = card;
  require(!(card & scene_.table()), "the card is on the table");
  if (scene_.turn() % 2 == 0) {
    require(card & scene_.legal(scene_.own[scene_.turn() / 2]), "the card cannot be played");
  } else {
    require(card & scene_.theirs, "the card is not a defender's");
    event = first_of(scene_.group_of(card));
    const Card stand_in = first_of(scene_.group_of(card) & ~scene_.table());
    std::swap(next.bits_[place_of(card)], next.bits_[place_of(stand_in)]);
    card = stand_in;
  }
  if (events) events->push_back(place_of(event));
  next.trick_[scene_.played] = bit;
  next.scene_ = scene_.with(card);
  if (next.scene_.played < 4) return next;

  u32 best = 0;
  for (u32 turn = 1; turn < 4; ++turn) {
    const u32 rival = next.trick_[turn], winning = next.trick_[best];
    if (rival / 16 == winning / 16 ? rival > winning : rival / 16 == trump_) best = turn;
  }
  const u32 winner = (scene_.leader + best) % 4;
  if (events) events->push_back(winner);
  for (Cards gone = next.scene_.table(); (card = last_of(gone)); gone ^= card)
    for (u32 place = place_of(card); place % 16 < ranks; ++place)
      next.bits_[place] = next.bits_[place + 1];
  next.scene_ = next.scene_.next_trick(winner);
  return next;
}

std::optional<View> View::exchanging(u32 bit, u32 other_bit) const {
  const Card card = card_at(bit), other = card_at(other_bit);
  const Cards doubtful = scene_.doubtful;
  const Cards alike = scene_.own[scene_.turn() / 2] & (card & doubtful ? doubtful : ~doubtful);
  if ((card | other) & ~solver::run_from(first_of(card | other), alike)) return {};
  View exchanged = *this;
  std::swap(exchanged.bits_[place_of(card)], exchanged.bits_[place_of(other)]);
  return exchanged;
}

Cards View::layout(Hand wests) const {
  Cards held = 0;
  for (Cards rest = scene_.theirs; rest; rest &= rest - 1)
    held |= solver::only_if(wests >> bits_[place_of(rest)] & 1, first_of(rest));
  require(std::popcount(held) == scene_.tricks_left && !(scene_.card_of(west) & ~held) &&
              !(scene_.card_of(east) & held),
          "the layout does not fit the play");
  for (const u32 seat : {west, east}) {
    const Card card = scene_.card_of(seat);
    require(!card || (card & scene_.legal(scene_.hand(seat, held))), "a revoke");
  }
  return standard_form(scene_, held);
}

std::optional<u32> Line::card() const {
  const Scene& scene = view.scene();
  if (scene.turn() % 2 || scene.needed <= 0) return {};
  const Card chosen = step == cashing_out ? card_to_cash(scene) : lines->card(step);
  if (!chosen) return {};
  return view.bit_of(chosen);
}

std::optional<Line> Line::after(u32 bit) const {
  const Scene& scene = view.scene();
  std::optional<View> before = view;
  if (scene.turn() % 2 == 0 && scene.needed > 0) {
    const std::optional<u32> own = card();
    if (!own || !(before = view.exchanging(*own, bit))) return {};
  }
  std::vector<u32> events;
  Line next{lines, before->after(bit, &events), step};
  for (const u32 event : events) next.step = lines->after(next.step, event);
  if (next.step == giving_up) return {};
  return next;
}

void Line::wins(std::span<const Hand> wests, bool* verdicts) const {
  Layouts given;
  for (const Hand hand : wests) given.push_back({view.layout(hand), 1});
  Layouts merged = given;
  merge(merged);
  const Layouts won = lines->won(view.scene(), step, merged);
  for (const Layout& layout : given) *verdicts++ = has(won, layout.wests);
}

}  // namespace redouble::single_dummy

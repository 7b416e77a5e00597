// Checks a position, and closes up its ranks into an ending.
#include "solver/position.hpp"

namespace redouble::solver {

Position::Position(const Deal& hands, u32 trump, u32 leading_seat, const std::vector<u32>& trick)
    : hands_(hands), trump_(trump) {
  require(trump <= notrump && leading_seat < 4, "no such strain or seat");
  require(trick.size() < 4, "the trick is complete");
  for (u32 turn = 0; turn < trick.size(); ++turn) {
    Hand& hand = hands_[(leading_seat + turn) % 4];
    require(trick[turn] < hand_bits, "no such card");
    require(!(hand >> trick[turn] & 1), "a card is both held and played");
    const u32 led_suit = trick[0] / suit_bits;
    require(trick[turn] / suit_bits == led_suit || !holding(hand, led_suit), "a revoke");
    hand |= Hand{1} << trick[turn];
  }

  ending_.tricks_left = std::popcount(hands_[0]);
  for (const Hand hand : hands_) {
    require(!(hand & ~whole_pack), "no such card");
    require(!(hand & in_play_), "a card is in two hands");
    require(hand && std::popcount(hand) == ending_.tricks_left, "the hands are empty or uneven");
    in_play_ |= hand;
  }

  for (u32 seat = 0; seat < 4; ++seat) {
    Cards cards = 0;
    for (Hand rest = hands_[(leading_seat + seat) % 4]; rest; rest &= rest - 1)
      cards |= card(place_of(rest));
    ending_.set_hand(seat, cards);
  }
  for (const u32 bit_number : trick) played_.push_back(card(bit_number));
}

Card Position::card(u32 bit_number) const {
  const u32 suit = bit_number / suit_bits;
  const u32 higher_cards =
      bit_tables.length[holding(in_play_, suit) >> (bit_number % suit_bits + 1)];
  return Card{1} << (suit_bits * ((suit - trump_) % 4) + higher_cards);
}

Cards Position::legal_cards() const {
  const Trick trick{.trumps = 0, .led_suit = played_.empty() ? 0 : suit_of(played_[0])};
  return trick.legal_cards(ending_.hands[played_.size()]);
}

}  // namespace redouble::solver

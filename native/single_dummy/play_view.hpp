// The search's states and lines in terms of real cards, as callers see them.
#pragma once

#include <memory>
#include <optional>

#include "single_dummy/line_graph.hpp"

namespace redouble::single_dummy {

// A state with the real cards that it stands for. Cards are bit numbers.
class PlayView {
 public:
  // Between tricks. `demoted` are own cards to be ranked below all of `theirs`. Throws if it is
  // impossible.
  PlayView(std::array<Hand, 2> own, Hand theirs, Hand demoted, bool is_exact, u32 trump, u32 leader,
           int needed);

  const PlayState& state() const { return state_; }
  // Throws unless the player may hold the card. `events` gets what a line branches on.
  PlayView after(u32 bit, std::vector<u32>* events = nullptr) const;
  // With two cards of the hand to play in each other's places. None unless they are equals.
  std::optional<PlayView> exchanging(u32 bit, u32 other_bit) const;
  u32 bit_of(Card card) const { return bits_[place_of(card)]; }
  Card card_at(u32 bit) const;
  Hand real(Cards cards) const;
  // The places of a real suit.
  Cards suit_for(u32 suit) const { return solver::first_suit << suit_bits * ((suit - trump_) % 4); }
  // From West's hand as dealt. Throws if that does not fit.
  Cards layout(Hand wests) const;

 private:
  PlayState state_;
  u32 trump_;
  // The real card at each place of the state, or `no_card`.
  std::array<u8, hand_bits> bits_;
  std::array<u32, 4> trick_{};
};

// A line from one view on, to be followed card by card.
struct PlayLine {
  std::shared_ptr<LineGraph> graph;
  PlayView view;
  LineId id;

  // None unless it is declarer's turn and there are tricks still to take.
  std::optional<u32> card() const;
  // None if the card leaves the line.
  std::optional<PlayLine> after(u32 bit) const;
  // For each of West's hands as dealt: whether no defence beats the line.
  void wins(std::span<const Hand> wests, bool* verdicts) const;
};

}  // namespace redouble::single_dummy

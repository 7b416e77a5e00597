// Seats, suits, cards, holdings and hands as a Tcl script writes them.
#pragma once

#include <array>
#include <vector>

#include "common/bits.hpp"
#include "tcl/api.hpp"

namespace redouble::tcl {

constexpr std::array<const char*, 4> seat_names{"north", "east", "south", "west"};
constexpr std::array<const char*, 4> suit_names{"spades", "hearts", "diamonds", "clubs"};

// One suit's cards. The lowest `spots` of its cards are written as x.
struct Holding {
  u32 cards = 0, spots = 0;

  u32 length() const { return PortableBits::length(cards); }
  std::string text() const;
};

struct SuitOrder {
  std::array<u32, 4> suits;
  std::size_t count;
};

using Holdings = std::array<Holding, 4>;

Holdings holdings_in(Hand hand);
Hand hand_of(const Holdings& suits);
// For a card's bit in a hand, such as AS.
std::string card_text(u32 card);

// Reads and writes those words. One that is not what was asked for throws `CommandError`.
class Notation {
 public:
  explicit Notation(const Tcl& tcl);

  std::optional<u32> seat_if_any(Object* word) const;
  u32 seat(Object* word) const;
  u32 suit(Object* word) const;
  // Of four words at most. With none, all the suits.
  SuitOrder suit_order(Words named) const;
  u32 card(Object* word) const;
  Holding holding(Object* word) const;
  // Thirteen cards, as a list of four holdings or as four words.
  Holdings hand(Object* list) const;
  Holdings hand(Words suits) const;

  // These come from a store, since making an object costs as much as most commands.
  Object* of_seat(u32 seat) const { return seats_[seat]; }
  Object* of_suit(u32 suit) const { return suits_[suit]; }
  Object* of_integer(i64 number) const;
  Object* of_holding(Holding holding);

 private:
  Tcl tcl_;
  std::vector<ObjectRef> seats_, suits_, integers_, holdings_;
};

}  // namespace redouble::tcl

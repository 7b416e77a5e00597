// Parses and prints Deal's notation.
#include "tcl/notation.hpp"

namespace redouble::tcl {
namespace {

constexpr i64 stored_integers = 256;
constexpr auto not_found = std::string_view::npos;

constexpr char upper(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

constexpr auto rank_by_letter = [] {
  std::array<u8, 256> table;
  for (u32 letter = 0; letter < table.size(); ++letter) {
    const std::size_t rank = rank_letters.find(upper(static_cast<char>(letter)));
    table[letter] = static_cast<u8>(rank == not_found ? ranks : rank);
  }
  return table;
}();

// Takes a rank from the front of the text. Gives `ranks` if there is none.
u32 take_rank(std::string_view& text) {
  const bool is_ten = text.starts_with("10");
  const u32 rank = rank_by_letter[static_cast<u8>(is_ten ? 'T' : text.empty() ? ' ' : text[0])];
  if (rank < ranks) text.remove_prefix(is_ten ? 2 : 1);
  return rank;
}

std::optional<u32> place_among(const std::array<const char*, 4>& names, std::string_view word) {
  for (u32 place = 0; place < 4 && !word.empty(); ++place) {
    if (upper(word[0]) == upper(*names[place]) && word.substr(1) == names[place] + 1) return place;
  }
  return {};
}

}  // namespace

std::string Holding::text() const {
  std::string letters;
  for (u32 rank = ranks; rank-- > 0;) {
    if (cards >> rank & 1) letters += rank < spots ? 'x' : rank_letters[rank];
  }
  return letters;
}

Holdings holdings_in(Hand hand) {
  return {{{holding(hand, 0)}, {holding(hand, 1)}, {holding(hand, 2)}, {holding(hand, 3)}}};
}

Hand hand_of(const Holdings& suits) {
  Hand hand = 0;
  for (u32 suit = 0; suit < 4; ++suit) hand |= Hand{suits[suit].cards} << suit_bits * suit;
  return hand;
}

std::string card_text(u32 card) {
  return {rank_letters[card % suit_bits], suit_letters[card / suit_bits]};
}

Notation::Notation(const Tcl& tcl) : tcl_(tcl), holdings_(holdings) {
  for (const char* name : seat_names) seats_.emplace_back(tcl, tcl.of_text(name));
  for (const char* name : suit_names) suits_.emplace_back(tcl, tcl.of_text(name));
  for (i64 each = 0; each < stored_integers; ++each) {
    integers_.emplace_back(tcl, tcl.of_integer(each));
  }
}

std::optional<u32> Notation::seat_if_any(Object* word) const {
  return place_among(seat_names, tcl_.text(word));
}

u32 Notation::seat(Object* word) const {
  if (const auto found = seat_if_any(word)) return *found;
  throw CommandError(tcl_.quoted(word) + " is not a seat: north, east, south or west");
}

u32 Notation::suit(Object* word) const {
  if (const auto found = place_among(suit_names, tcl_.text(word))) return *found;
  throw CommandError(tcl_.quoted(word) + " is not a suit: spades, hearts, diamonds or clubs");
}

SuitOrder Notation::suit_order(Words named) const {
  SuitOrder order{{0, 1, 2, 3}, named.empty() ? 4 : named.size()};
  for (std::size_t at = 0; at < named.size(); ++at) order.suits[at] = suit(named[at]);
  return order;
}

u32 Notation::card(Object* word) const {
  std::string_view text = tcl_.text(word);
  std::size_t suit = not_found;
  if (!text.empty() && (suit = suit_letters.find(upper(text.back()))) != not_found) {
    text.remove_suffix(1);
  } else if (!text.empty() && (suit = suit_letters.find(upper(text.front()))) != not_found) {
    text.remove_prefix(1);
  }
  const u32 rank = take_rank(text);
  if (suit == not_found || rank == ranks || !text.empty()) {
    throw CommandError(tcl_.quoted(word) + " is not a card such as AS or TH");
  }
  return suit_bits * static_cast<u32>(suit) + rank;
}

Holding Notation::holding(Object* word) const {
  std::string_view text = tcl_.text(word);
  Holding found;
  if (text.find_first_not_of('-') == not_found) return found;
  while (!text.empty()) {
    const bool is_spot = upper(text[0]) == 'X';
    if (is_spot) text.remove_prefix(1);
    const u32 rank = is_spot ? found.spots++ : take_rank(text);
    if (rank >= ranks || found.cards >> rank & 1) {
      const char* cause = rank >= ranks ? " is not a holding such as AK72 or AKxx"
                          : found.spots ? " has too many x's: they are the lowest cards"
                                        : " names a card twice";
      throw CommandError(tcl_.quoted(word) + cause);
    }
    found.cards |= 1u << rank;
  }
  return found;
}

Holdings Notation::hand(Object* list) const {
  const Words suits = tcl_.elements(list);
  if (suits.size() != 4) {
    throw CommandError(tcl_.quoted(list) +
                       " is not a hand: that is four holdings, with - for a void");
  }
  return hand(suits);
}

Holdings Notation::hand(Words suits) const {
  Holdings found;
  u32 size = 0;
  for (u32 suit = 0; suit < 4; ++suit) size += (found[suit] = holding(suits[suit])).length();
  if (size != ranks) {
    throw CommandError("the hand " + tcl_.quoted(ObjectRef(tcl_, tcl_.of_list(suits))) + " has " +
                       std::to_string(size) + " cards, not 13");
  }
  return found;
}

Object* Notation::of_integer(i64 number) const {
  if (number < 0 || number >= stored_integers) return tcl_.of_integer(number);
  return integers_[static_cast<std::size_t>(number)];
}

Object* Notation::of_holding(Holding holding) {
  if (holding.spots) return tcl_.of_text(holding.text());
  ObjectRef& stored = holdings_[holding.cards];
  if (!stored) stored = ObjectRef(tcl_, tcl_.of_text(holding.text()));
  return stored;
}

}  // namespace redouble::tcl

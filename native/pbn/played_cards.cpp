// Replays a table of cards trick by trick, up to the first that is not legal.
#include "pbn/played_cards.hpp"

#include <algorithm>

namespace redouble::pbn {
namespace {

// No hand has this bit.
constexpr u8 no_card = suit_bits - 1;
constexpr std::string_view spaces = " \t\n";

u8 card_bit(std::string_view word) {
  if (word.size() != 2) return no_card;
  const std::size_t suit = suit_letters.find(word[0]);
  const std::size_t rank = rank_letters.find(word[1]);
  return suit < 4 && rank < ranks ? static_cast<u8>(suit_bits * suit + rank) : no_card;
}

struct Cells {
  // With room for a trick that is never played.
  std::array<u8, 4 * (ranks + 1)> cards;
  std::size_t filled = 0;
};

Cells cells_of(std::string_view table) {
  Cells cells;
  cells.cards.fill(no_card);
  std::size_t cell = 0, start = table.find_first_not_of(spaces);
  while (start < table.size()) {
    const std::size_t end = std::min(table.find_first_of(spaces, start), table.size());
    const std::string_view word = table.substr(start, end - start);
    start = table.find_first_not_of(spaces, end);
    if (word == "*" && start >= table.size()) break;
    if (cell < pack_size) cells.cards[cell++] = card_bit(word);
    cells.filled += word != "-";
  }
  return cells;
}

}  // namespace

PlayedCards follow_play(std::string_view table, Deal hands, u32 first_column, u32 trump,
                        u32 declarer) {
  const Cells cells = cells_of(table);
  PlayedCards played;
  for (u32 row = 0, leader = (declarer + 1) % 4;; row += 4) {
    Hand suit_led = 0;
    u32 best = 0, winner = leader;
    for (u32 turn = 0; turn < 4; ++turn) {
      const u32 seat = (leader + turn) % 4, cell = row + (seat - first_column) % 4;
      const u32 bit = cells.cards[cell];
      const Hand following = hands[seat] & suit_led;
      if (!(((following ? following : hands[seat]) & whole_pack) >> bit & 1)) {
        played.stop = cell;
        played.is_whole = played.bits.size() == cells.filled;
        return played;
      }
      hands[seat] ^= Hand{1} << bit;
      played.bits.push_back(static_cast<char>(bit));
      played.cells.push_back(static_cast<char>(cell));
      if (turn == 0) suit_led = Hand{holdings - 1} << (bit / suit_bits * suit_bits);
      if (turn == 0 || takes_trick(bit, best, trump)) {
        best = bit;
        winner = seat;
      }
    }
    leader = winner;
    played.declarers_tricks += winner % 2 == declarer % 2;
  }
}

}  // namespace redouble::pbn

// Follows a table of played cards, which has a row for each trick and a column for each seat.
#pragma once

#include <string>
#include <string_view>

#include "common/bits.hpp"

namespace redouble::pbn {

// As much of the table as is legal play.
struct PlayedCards {
  // In the order played: each card's bit, and its cell of the table.
  std::string bits, cells;
  // The first cell that is empty or holds no legal card.
  u32 stop = 0;
  u32 declarers_tricks = 0;
  // Whether every cell up to a closing * is a dash or was played.
  bool is_whole = false;
};

// The cells are parted by white space, and a card is written as SA.
PlayedCards follow_play(std::string_view table, Deal hands, u32 first_column, u32 trump,
                        u32 declarer);

}  // namespace redouble::pbn

// Reads the usual games quickly, and leaves anything unusual to Python's parser.
#include "pbn/tags.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace redouble::pbn {
namespace {

bool is_in_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// Cuts from `text` what stands before the first character that `ends` it.
template <class Test>
std::string_view taken_until(std::string_view& text, Test ends) {
  const std::string_view taken(text.begin(), std::find_if(text.begin(), text.end(), ends));
  text.remove_prefix(taken.size());
  return taken;
}

bool skipped(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

// A deal is a seat and a colon, then four hands with spaces between. A hand has three dots.
constexpr std::size_t prefix_length = 2, hand_length = ranks + 3;
constexpr std::size_t deal_length = prefix_length + 4 * hand_length + 3;
constexpr std::size_t usual_tag_count = 32;

constexpr auto rank_bits = [] {
  std::array<u16, 256> bits{};
  for (u32 rank = 0; rank < ranks; ++rank)
    bits[static_cast<u8>(rank_letters[rank])] = static_cast<u16>(1 << rank);
  return bits;
}();

// A character that is no rank leaves the hand a card short.
Hand plain_hand(std::string_view text) {
  Hand hand = 0;
  u32 suit = 0;
  for (const unsigned char c : text) {
    if (c == '.' && ++suit > 3) return 0;
    hand |= Hand{rank_bits[c]} << suit_bits * suit;
  }
  return suit == 3 ? hand : 0;
}

}  // namespace

std::vector<Tag> plain_tags(std::string_view game) {
  std::vector<Tag> tags;
  tags.reserve(usual_tag_count);
  while (!game.empty()) {
    Tag tag;
    if (!skipped(game, "[")) return {};
    tag.name = taken_until(game, [](char c) { return !is_in_name(c); });
    if (tag.name.empty() || !skipped(game, " \"")) return {};
    tag.value = taken_until(game, [](char c) { return c == '"' || c == '\n'; });
    if (tag.value.find("\\\\") < tag.value.size() || !skipped(game, "\"]")) return {};
    bool has_text = false, is_empty_line = false;
    tag.trailer = taken_until(game, [&](char c) {
      if (c == ' ') return false;
      if (c == '\n') return std::exchange(is_empty_line, true);
      // Any other character may be white space to Python, so it is left to Python.
      if (c < '!' || c > '~' || c == '[' || c == '{' || c == ';' || c == '"' || c == '%')
        return true;
      has_text = true;
      return is_empty_line = false;
    });
    if (game.empty() && is_empty_line) return {};
    if (!has_text) tag.trailer = {};
    tags.push_back(tag);
  }
  return tags;
}

std::optional<Deal> plain_hands(std::string_view deal) {
  if (deal.size() != deal_length || deal[1] != ':') return {};
  const std::size_t first = std::string_view("NESW").find(deal[0]);
  if (first > 3) return {};
  Deal hands{};
  for (std::size_t place = 0; place < 4; ++place) {
    const std::size_t start = prefix_length + place * (hand_length + 1);
    if (place && deal[start - 1] != ' ') return {};
    hands[(first + place) % 4] = plain_hand(deal.substr(start, hand_length));
  }
  // No hand has room for more than thirteen cards, so each card is here once.
  if (std::popcount(hands[0] | hands[1] | hands[2] | hands[3]) != pack_size) return {};
  return hands;
}

}  // namespace redouble::pbn

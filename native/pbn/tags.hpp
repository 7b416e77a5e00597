// Splits a PBN game that is in export format.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "common/bits.hpp"

namespace redouble::pbn {

// One [Name "value"] pair, as views of the game's text.
struct Tag {
  // `trailer` is the text up to the next tag, or empty if that is all white space.
  std::string_view name, value, trailer;
};

// Empty unless it starts with a tag, has no empty line, and has no comment, escape or quoted word.
std::vector<Tag> plain_tags(std::string_view game);

// The hands from North, if this is a sound, full deal as programs write it.
std::optional<Deal> plain_hands(std::string_view deal);

}  // namespace redouble::pbn

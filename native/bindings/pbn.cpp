// Binds the fast readers of PBN games.
#include "bindings/bindings.hpp"
#include "pbn/played_cards.hpp"
#include "pbn/tags.hpp"

namespace redouble::pbn {
namespace {

nb::str text_of(std::string_view text) { return nb::str(text.data(), text.size()); }

nb::object plain_game(std::string_view game, nb::handle names) {
  const std::vector<Tag> tags = plain_tags(game);
  nb::dict values, trailers;
  nb::list notes;
  nb::object owner = nb::str("");
  for (const Tag& tag : tags) {
    const nb::object name = names[text_of(tag.name)];
    const auto word = nb::cast<std::string_view>(name);
    if (word == "Note") {
      if (!tag.trailer.empty()) return nb::none();
      notes.append(nb::make_tuple(owner, text_of(tag.value), ""));
      continue;
    }
    if (word == "Auction" || word == "Play") owner = name;
    values[name] = text_of(tag.value);
    if (!tag.trailer.empty()) trailers[name] = text_of(tag.trailer);
  }
  if (tags.empty() || values.size() + notes.size() != tags.size()) return nb::none();
  return nb::make_tuple(values, trailers, notes);
}

}  // namespace

void bind(nb::module_& module) {
  module.def("plain_game", &plain_game);
  module.def("plain_hands", [](std::string_view deal) -> nb::object {
    const std::optional<Deal> hands = plain_hands(deal);
    if (!hands) return nb::none();
    const auto [north, east, south, west] = *hands;
    return nb::make_tuple(north, east, south, west);
  });
  module.def("follow_play",
             [](std::string_view table, const Deal& hands, u32 column, u32 trump, u32 declarer) {
               const PlayedCards played = follow_play(table, hands, column, trump, declarer);
               return nb::make_tuple(nb::bytes(played.bits.data(), played.bits.size()),
                                     nb::bytes(played.cells.data(), played.cells.size()),
                                     played.stop, played.declarers_tricks, played.is_whole);
             });
}

}  // namespace redouble::pbn

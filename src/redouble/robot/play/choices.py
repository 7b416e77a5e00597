"""The cards that the player may choose from, and how natural each is."""

from typing import NamedTuple

from redouble.bridge.cards import Card, cards_in
from redouble.bridge.views import PlayerView
from redouble.robot.play.carding import contexts_of, is_wasteful, options_in, standard_cards
from redouble.robot.play.holdings import Numbers, by_suit
from redouble.robot.play.policy import LOGIT_UNIT, features, logits
from redouble.robot.sampling import WeightedRandom

# What a spot card's naturalness loses by being the wrong signal, and an honour's by being wasted.
_OFF_SIGNAL, _WASTE = 2.5, 2.0


class CardOption(NamedTuple):
    """A run of touching `cards`, from the highest, of which `card` is the one to play.
    `naturalness` is a logarithm of odds. `option` is its row in `CardOptions.features`."""

    cards: tuple[Card, ...]
    card: Card
    naturalness: float
    is_wasteful: bool
    option: int


class CardOptions:
    """The options of the open hand whose turn it is."""

    def __init__(self, view: PlayerView) -> None:
        legal = sum(1 << card.bit for card in view.legal_cards())
        other = view.declarer if view.turn == view.dummy_seat else view.dummy_seat
        contexts, held = contexts_of(view), by_suit(legal)
        self._options = options_in(contexts, held)
        suits = self._options.rows
        self._contexts = contexts.at(suits)
        self._held = held[suits]
        beside = by_suit(view.held(other) if view.played else 0)[suits]
        self.features = features(self._contexts, self._held, beside, self._options)

    def choices(self, rng: WeightedRandom, logit: Numbers | None = None) -> list[CardOption]:
        """The most natural first. `logit` is by option, in place of the bundled policy's."""
        arguments = self._contexts, self._held, self._options
        standard, wasteful = standard_cards(*arguments), is_wasteful(*arguments)
        logit = logits(self.features) if logit is None else logit
        toss, found = rng.fractions(1)[0], []
        for option, (suit, holding, are_spots) in enumerate(zip(*self._options, strict=True)):
            expected = cards_in(int(standard[option]) << 16 * int(suit))
            foreign = int(self._contexts.live[option] & ~self._held[option])
            for run in _runs(int(holding), foreign):
                cards = cards_in(run << 16 * int(suit))
                fitting = [card for card in cards if card in expected] or cards[-1:]
                # A signal should be plain, and a choice between honours should give nothing away.
                card = fitting[0 if are_spots else int(toss * len(fitting))]
                naturalness = logit[option] / LOGIT_UNIT - _WASTE * wasteful[option]
                naturalness -= _OFF_SIGNAL * (card not in expected)
                is_waste = bool(wasteful[option])
                found.append(CardOption(tuple(cards), card, float(naturalness), is_waste, option))
        return sorted(found, key=lambda choice: (choice.is_wasteful, -choice.naturalness))


def _runs(holding: int, foreign: int) -> list[int]:
    """Its cards that no foreign card parts, from the lowest: a high signal is the cheapest one."""
    runs = []
    while holding:
        above = foreign & -(holding & -holding)
        runs.append(holding & (above & -above) - 1)
        holding ^= runs[-1]
    return runs

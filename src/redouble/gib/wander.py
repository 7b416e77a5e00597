"""`gib -d -w`: wandering through the play of a problem, a command at a time."""

import re
from collections.abc import Callable

from redouble.bridge.cards import Card, Seat
from redouble.bridge.errors import InputError
from redouble.bridge.positions import Position
from redouble.cli.messages import tell
from redouble.gib import display
from redouble.gib.analysis import Analysis
from redouble.gib.console import CommandInput

_HELP = """\
b    take back the last card
c    the values found so far for this position and its cards
g N  set a goal of N tricks: p then marks the cards that reach it with +, the others with -
h    the hands, and the values found so far
mSR  play the card of suit S and rank R: mda is the ace of diamonds, mst the ten of spades
p    every legal card and its value
q    stop wandering
s    the legal cards
v    the value of this position
x    the cards played so far
?    this list
A value is North-South's tricks, from the current trick on."""
_OVER = "No cards are left."
_COMMAND = re.compile(r"[bchpqsvx?]|quit|[mg].*", re.IGNORECASE)


def is_command(text: str) -> bool:
    return bool(_COMMAND.fullmatch(text))


def wander(
    position: Position, analysis: Analysis, console: CommandInput, *, in_colour: bool
) -> None:
    walk = _Walk(position, analysis, in_colour=in_colour)
    while (command := console.ask("Enter command: ")) is not None:
        if not console.is_terminal:
            print(command)
        if command.lower() in ("q", "quit"):
            return
        try:
            if answer := walk.obey(command):
                print(answer)
        except InputError as error:
            tell(error.report())


class _Walk:
    def __init__(self, position: Position, analysis: Analysis, *, in_colour: bool) -> None:
        self._position, self._analysis, self._in_colour = position, analysis, in_colour
        # With the tricks already won, so that it holds as play goes on.
        self._goal: int | None = None

    def obey(self, command: str) -> str | None:
        letter, argument = command[:1].lower(), command[1:].strip()
        if command in ("", "."):
            return None
        if not is_command(command):
            raise InputError(f"'{command[:40]}' is not a command; ? lists them")
        actions: dict[str, Callable[[], str | None]] = {
            "b": self._back,
            "c": self._cache,
            "g": lambda: self._set_goal(argument),
            "h": self._hands,
            "m": lambda: self._move(argument),
            "p": lambda: self._listed(self._analysis.card_values(self._position)) or _OVER,
            "s": lambda: " ".join(map(str, self._position.legal_cards())) or _OVER,
            "v": lambda: display.sentence(self._position, self._analysis.value(self._position)),
            "x": lambda: display.history(self._position) or "No card has been played.",
            "?": lambda: _HELP,
        }
        return actions[letter]()

    def _back(self) -> None:
        self._position = self._position.undo()

    def _move(self, card: str) -> None:
        if not card:
            raise InputError("m needs a card: mda plays the ace of diamonds")
        self._position = self._position.play(Card.parse(card))

    def _set_goal(self, tricks: str) -> None:
        if not re.fullmatch("[0-9]{1,2}", tricks):
            raise InputError("g needs a number of tricks, as in g 9")
        self._goal = self._position.tricks_won(Seat.SOUTH) + int(tricks)

    def _hands(self) -> str:
        situation = display.situation(self._position, in_colour=self._in_colour)
        return f"{situation}\n{self._cache()}"

    def _cache(self) -> str:
        value = self._analysis.known_value(self._position)
        cards = self._listed(self._analysis.known_card_values(self._position))
        return f"Cached value: {'none' if value is None else value}\n{cards}".rstrip()

    def _listed(self, values: dict[Card, int]) -> str:
        won = self._position.tricks_won(Seat.SOUTH)
        return display.card_values(values, None if self._goal is None else self._goal - won)

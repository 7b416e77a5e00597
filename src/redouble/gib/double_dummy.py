"""`gib -d`: solves each problem of a file or the console, and with -w wanders through its play.

A value is North-South's tricks from the current trick on, as GIB counts them.
"""

import re
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from redouble.bridge.cards import Card, Seat
from redouble.bridge.errors import InputError
from redouble.bridge.positions import Position
from redouble.bridge.scoring import Strain
from redouble.bridge.wording import counted
from redouble.formats.atomic import whole_text_file
from redouble.gib.console import CommandInput, tell
from redouble.gib.display import diagram, turn_text
from redouble.gib.switches import Switches
from redouble.solver.solver import Solver

_HINT = "Enter four hands, the leader and the strain, any cards played, and then an empty line."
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


def solve_problems(switches: Switches, console: CommandInput, *, prompt_follows: bool) -> None:
    """The console gives just one problem if the next argument line is to come from it."""
    source = console.or_file(switches.file)
    shared = source is console

    def ends_play(text: str) -> bool:
        return shared and (
            (source.is_terminal and not text)
            or ("w" in switches and bool(_COMMAND.fullmatch(text)))
            or (prompt_follows and text.startswith("-"))
        )

    if source.is_terminal:
        tell(_HINT)
    position = source.problem(ends_play)
    if position is None:
        raise InputError(f"{source.name} has no double-dummy problem")
    solver = Solver()
    name = switches.values.get("f", [""])[0]
    file = whole_text_file(Path(name), outlasts_ctrl_c=True) if "f" in switches else None
    with file or nullcontext(sys.stdout) as trace:
        while position:
            analysis = _answer(position, switches, solver)
            if "s" in switches and position.tricks_left:
                print(_values_text(analysis.card_values(position)), file=trace)
            if "t" in switches:
                print(_history(analysis.best_play(position)), file=trace)
            if "w" in switches:
                _Walk(position, analysis, in_colour="C" in switches).run(console)
            sys.stdout.flush()
            position = None if shared and prompt_follows else source.problem(ends_play)


def _answer(position: Position, switches: Switches, solver: Solver) -> "_Analysis":
    if "h" in switches:
        print(_situation(position, in_colour="C" in switches), flush=True)
    analysis, nodes, start = _Analysis(solver), solver.nodes, time.process_time()
    tricks = analysis.value(position)
    if "c" in switches:
        seconds = time.process_time() - start
        print(f"Value {tricks} after {solver.nodes - nodes} nodes and {seconds:.2f} sec")
    if "v" in switches:
        print(f"\n{_sentence(position, tricks)}")
    elif "c" not in switches:
        # Dealer reads one character.
        print(f"{tricks:X}")
    return analysis


class _Analysis:
    """Solves the positions of one problem, and remembers their values for the command `c`."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._values: dict[tuple[tuple[int, ...], tuple[Card, ...], Seat], int] = {}

    def known_value(self, position: Position) -> int | None:
        return self._values.get((position.hands, position.trick, position.turn))

    def known_card_values(self, position: Position) -> dict[Card, int]:
        values = {}
        for card in position.legal_cards():
            after = position.play(card)
            if (tricks := self.known_value(after)) is not None:
                values[card] = tricks + _gain(position, after)
        return values

    def value(self, position: Position) -> int:
        tricks = self.known_value(position)
        if tricks is None:
            tricks = _for_north_south(position, self._solver.value(position))
            self._remember(position, tricks)
        return tricks

    def card_values(self, position: Position) -> dict[Card, int]:
        values = {
            card: _for_north_south(position, tricks)
            for card, tricks in self._solver.card_values(position).items()
        }
        for card, tricks in values.items():
            after = position.play(card)
            self._remember(after, tricks - _gain(position, after))
        if values:
            self._remember(position, (min if position.turn.side else max)(values.values()))
        return values

    def best_play(self, position: Position) -> Position:
        """The end of one line in which nobody errs."""
        while values := self.card_values(position):
            best = self.value(position)
            position = position.play(next(c for c in reversed(values) if values[c] == best))
        return position

    def _remember(self, position: Position, tricks: int) -> None:
        self._values[position.hands, position.trick, position.turn] = tricks


def _for_north_south(position: Position, tricks_of_side_to_play: int) -> int:
    if position.turn.side == Seat.SOUTH.side:
        return tricks_of_side_to_play
    return position.tricks_left - tricks_of_side_to_play


def _gain(before: Position, after: Position) -> int:
    return after.tricks_won(Seat.SOUTH) - before.tricks_won(Seat.SOUTH)


class _Walk:
    """The commands of -w, and the position that they have reached."""

    def __init__(self, position: Position, analysis: _Analysis, *, in_colour: bool) -> None:
        self._position, self._analysis, self._in_colour = position, analysis, in_colour
        # With the tricks already won, so that it holds as play goes on.
        self._goal: int | None = None

    def run(self, console: CommandInput) -> None:
        while (command := console.ask("Enter command: ")) is not None:
            if not console.is_terminal:
                print(command)
            if command.lower() in ("q", "quit"):
                return
            try:
                if answer := self._obey(command):
                    print(answer)
            except InputError as error:
                tell(error.report())

    def _obey(self, command: str) -> str | None:
        letter, argument = command[:1].lower(), command[1:].strip()
        if command in ("", "."):
            return None
        if not _COMMAND.fullmatch(command):
            raise InputError(f"'{command[:40]}' is not a command; ? lists them")
        actions: dict[str, Callable[[], str | None]] = {
            "b": self._back,
            "c": self._cache,
            "g": lambda: self._set_goal(argument),
            "h": self._hands,
            "m": lambda: self._move(argument),
            "p": lambda: self._listed(self._analysis.card_values(self._position)) or _OVER,
            "s": lambda: " ".join(map(str, self._position.legal_cards())) or _OVER,
            "v": lambda: _sentence(self._position, self._analysis.value(self._position)),
            "x": lambda: _history(self._position) or "No card has been played.",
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
        situation = _situation(self._position, in_colour=self._in_colour)
        return f"{situation}\n{self._cache()}"

    def _cache(self) -> str:
        value = self._analysis.known_value(self._position)
        cards = self._listed(self._analysis.known_card_values(self._position))
        return f"Cached value: {'none' if value is None else value}\n{cards}".rstrip()

    def _listed(self, values: dict[Card, int]) -> str:
        won = self._position.tricks_won(Seat.SOUTH)
        return _values_text(values, None if self._goal is None else self._goal - won)


def _situation(position: Position, *, in_colour: bool) -> str:
    trumps = "no" if position.strain is Strain.NOTRUMP else position.strain.label
    turn = turn_text(position.turn, position.trick) if position.tricks_left else "No cards are left"
    hands = dict(zip(Seat, position.hands, strict=True))
    return f"\n{diagram(hands, in_colour=in_colour)}\n\n{turn}; {trumps} trumps"


def _sentence(position: Position, tricks: int) -> str:
    """Deal's `gib.tcl` looks for the first line. It leaves out tricks that are over."""
    text = f" South can take {counted(tricks, 'trick')}."
    if position.winners:
        won = position.tricks_won(Seat.SOUTH)
        text += f"\n With {won} already won, that is {won + tricks} in all."
    return text


def _history(position: Position) -> str:
    """A trick to a line, after its leader."""
    leaders = (position.leader, *position.winners)
    return "\n".join(
        f"{leaders[start // 4].letter}: {' '.join(map(str, position.played[start : start + 4]))}"
        for start in range(0, len(position.played), 4)
    )


def _values_text(values: dict[Card, int], goal: int | None = None) -> str:
    """A card to a line. Deal's `gib.tcl` looks for the signs."""
    return "\n".join(
        f"{card}{'' if goal is None else '+' if tricks >= goal else '-'} {tricks}"
        for card, tricks in values.items()
    )

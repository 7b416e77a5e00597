"""GIB's default and hand-record formats: one deal after another, bid and played."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import InputError
from redouble.cli.options.system import table_of
from redouble.formats.atomic import log_file
from redouble.formats.gib.words import parse_vulnerability
from redouble.formats.input_files import claim_file_to_read
from redouble.gib.answers import Answers, DealEndedError
from redouble.gib.bidding import system_paths
from redouble.gib.caller import Caller
from redouble.gib.console import CommandInput
from redouble.gib.game import Game, entered_hand
from redouble.gib.player import Player
from redouble.gib.settings import robot_seats, settings_of
from redouble.gib.switches import Switches
from redouble.gib.table import BACK, GameTable, Robots

_Answer = TypeVar("_Answer")
# Four hands, the dealer and the vulnerability come before the auction.
_FIRST_STEP = -6


class _ResumedError(Exception):
    """The answer to a deal's first question was to back up into the last deal."""


def play_deals(switches: Switches, console: CommandInput, *, asks_on: bool) -> bool:
    """The file's deals, or one from the console, and with `asks_on` as many more as it gives.
    Says whether an argument line ended them."""
    seats, settings = robot_seats(switches), settings_of(switches)
    table = table_of(*system_paths(switches))
    if "f" in switches and "s" not in switches:
        switches = Switches({**switches.values, "t": []}, switches.file)
    is_typed = switches.file is None or (switches.file == "-" and console.is_terminal)
    file = (
        None if is_typed else console if switches.file == "-" else CommandInput(switches.file or "")
    )
    entered = SEATS if "H" in switches else seats
    answers = Answers(file, console, len(entered), ends_prompts="j" in switches)
    if file and not answers.has_filed_deal:
        raise InputError(f"{file.name} has no deal")
    with _tracing(switches) as trace:
        caller, player = Caller(switches, settings, trace), Player(switches, settings, table, trace)
        dialogue = _Dialogue(switches, answers, Robots(seats, table, caller, player), entered)
        while dialogue.deal() or answers.has_filed_deal:
            if not answers.has_filed_deal and (answers.is_spent or not asks_on):
                break
    if answers.is_unmended:
        raise InputError("the input ends before a mistake is put right")
    if dialogue.is_cut_short:
        raise InputError("the input ends before a deal has its hands, dealer and vulnerability")
    return answers.has_argument_line


@contextmanager
def _tracing(switches: Switches) -> Iterator[Callable[[str], None]]:
    """The file is written as the deals go on, so that an interruption loses none of it."""
    file = None
    if "f" in switches:
        # It is read only after the trace has been emptied.
        for name in switches.values.get("Y", ()):
            claim_file_to_read(name)
        file = log_file(Path(switches.values["f"][0]), "w")
    with file or nullcontext(sys.stdout) as out:
        yield partial(print, file=out, flush=True)


class _Dialogue:
    def __init__(
        self, switches: Switches, answers: Answers, robots: Robots, entered: tuple[Seat, ...]
    ) -> None:
        self._switches, self._answers, self._robots = switches, answers, robots
        self._entered = entered
        self._table: GameTable | None = None
        self._step = _FIRST_STEP
        self.is_cut_short = False

    def deal(self) -> bool:
        """False if the answer to its first question was to stop."""
        try:
            self._table = GameTable(self._new_game(), self._robots, self._answers, self._switches)
        except _ResumedError:
            assert self._table is not None
            self._table.back_up()
        except DealEndedError:
            has_begun, answers = self._step > _FIRST_STEP, self._answers
            has_run_out = answers.is_spent and not answers.has_argument_line
            self.is_cut_short |= has_run_out and (has_begun or self._table is None)
            answers.next_deal()
            return has_begun
        with suppress(DealEndedError):
            self._table.play()
        self._answers.next_deal()
        return True

    def _new_game(self) -> Game:
        self._step, hands = _FIRST_STEP, dict[Seat, int]()
        for seat in self._entered:
            prompt = f"Enter {seat.label}'s hand: "
            if "H" not in self._switches:
                print(f"Enter player: {seat.letter}")
                prompt = "Enter my hand: "
            hands[seat] = self._ask(prompt, partial(entered_hand, seat=seat, others=hands))
        dealer = self._ask("Enter dealer: ", Seat.parse)
        vulnerability = self._ask("Enter vul (none, N/S, E/W, both): ", parse_vulnerability)
        return Game(hands, dealer, vulnerability)

    def _ask(self, prompt: str, parse: Callable[[str], _Answer]) -> _Answer:
        def read(text: str) -> _Answer:
            if text != BACK:
                return parse(text)
            if self._step == _FIRST_STEP and self._table and self._table.game.before:
                raise _ResumedError
            raise InputError("there is no call or card to take back; q quits the deal")

        answer = self._answers.ask(prompt, self._step, read)
        self._step += 1
        return answer

"""What GIB's switches ask of the robot. The defaults are GIB's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.gib.switches import Switches
from redouble.parallel.threads import available_cores
from redouble.robot.play.settings import PlaySettings, Scoring

_SAMPLES, _MOST_SAMPLES = 50, 250
_SIGNAL_WEIGHT, _BIDDING_TRUST = 1.2, 0.5
_SCORINGS = {"I": Scoring.IMPS, "J": Scoring.MATCHPOINTS, "K": Scoring.TOTAL, "L": Scoring.PAR}


def robot_seats(switches: Switches) -> tuple[Seat, ...]:
    seats = tuple(seat for seat in Seat if seat.letter in switches)
    if seats and "Z" in switches:
        raise InputError(f"-Z gives the robot no seat, and -{seats[0].letter} gives it one")
    return seats or (() if "Z" in switches else (Seat.SOUTH,))


def settings_of(switches: Switches) -> PlaySettings:
    is_contest = "U" in switches
    usual = _MOST_SAMPLES if is_contest else _SAMPLES
    declaring, defending = switches.whole_numbers("m", usual, usual)
    if not all(1 <= count <= _MOST_SAMPLES for count in (declaring, defending)):
        raise InputError(f"-m takes 1 to {_MOST_SAMPLES} deals, not {declaring} and {defending}")
    fields: dict[str, dict[str, Any]] = {
        "m": {"declaring_samples": declaring, "defending_samples": defending},
        "T": {"seconds": switches.number("T", 0) if "T" in switches else None},
        "K": {"part_scores": switches.whole_numbers("K", 0, 0)},
        "g": {"signal_weight": switches.number("g", _SIGNAL_WEIGHT)},
        "o": {"bidding_trust": switches.number("o", 1 if is_contest else _BIDDING_TRUST)},
        "l": {"breadth": switches.whole_numbers("l", 0)[0]},
        "r": {"seed": switches.whole_numbers("r", 0)[0]},
    }
    settings = PlaySettings(_scoring(switches), threads=available_cores())
    for letter, values in fields.items():
        with _blamed(letter):
            settings = replace(settings, **values)
    return settings


def _scoring(switches: Switches) -> Scoring:
    letters = [letter for letter in _SCORINGS if letter in switches]
    if len(letters) > 1:
        raise InputError(f"-{letters[0]} and -{letters[1]} are two forms of scoring: give one")
    return _SCORINGS[letters[0] if letters else "L" if "U" in switches else "I"]


@contextmanager
def _blamed(letter: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"-{letter}: {error}") from None

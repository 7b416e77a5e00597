"""The robot's calls in GIB's dialogue."""

from collections.abc import Callable
from typing import NamedTuple

from redouble.bridge.errors import InputError
from redouble.gib.bidding import descriptions_for
from redouble.gib.diagnostics import Diagnostics
from redouble.gib.switches import Switches
from redouble.reports.bid import explanation_text, verdict_text
from redouble.robot.bidding.alternatives import alternatives, wide_alternatives
from redouble.robot.bidding.borel import DEFAULT_SAMPLES, Judge, Scoring, Verdict
from redouble.robot.bidding.explanation import explain, meaning_of
from redouble.robot.bidding.tactics import chance_of_going_on, psyche
from redouble.robot.bidding.turns import AuctionState
from redouble.robot.play.settings import PlaySettings

_HASTY_SAMPLES, _PROBLEM_SAMPLES = 6, 120
_GOING_ON = 0.55
_SCORINGS = {"J": Scoring.MATCHPOINTS, "K": Scoring.TOTAL}


class Called(NamedTuple):
    call: str
    meaning: str


class Caller:
    """`trace` takes what -s and -t give."""

    def __init__(self, switches: Switches, settings: PlaySettings, trace: Callable[[str], None]):
        self._switches, self._trace = switches, trace
        if clash := "z" in switches and [letter for letter in "AM" if letter in switches]:
            raise InputError(f"-z keeps to the book, and -{clash[0]} leaves it: give one of them")
        self._going_on = switches.number("p", 1 if "A" in switches else _GOING_ON)
        if not 0 <= self._going_on <= 1:
            raise InputError(f"-p is a chance from 0 to 1, not {self._going_on:g}")
        samples = _PROBLEM_SAMPLES if "A" in switches or "U" in switches else DEFAULT_SAMPLES
        self._judge = Judge(
            _HASTY_SAMPLES if "P" in switches else samples,
            next((each for letter, each in _SCORINGS.items() if letter in switches), Scoring.IMPS),
            settings.seed,
            settings.threads,
        )
        self._descriptions, self._diagnostics = descriptions_for(switches), Diagnostics.of(switches)

    def call(self, turn: AuctionState, hand: int) -> Called:
        switches = self._switches
        if "t" in switches and turn.calls:
            self._trace(explanation_text(explain(turn)))
        if self._diagnostics and self._diagnostics.length == len(turn.calls):
            print(self._diagnostics.report(turn, hand))
        elif "t" in switches:
            self._trace(Diagnostics(len(turn.calls)).report(turn, hand))
        verdict = self._verdict(turn, hand)
        if "s" in switches or "t" in switches or "A" in switches:
            book = verdict.book
            self._trace(f"The book's call is {book.call}: {meaning_of(book.option)}")
            if verdict.candidates:
                self._trace(verdict_text(verdict, self._judge.scoring).partition("\n\n")[2])
        call, option = verdict.choice
        return Called(call, self._descriptions.of((*turn.calls, call)) or meaning_of(option))

    def _verdict(self, turn: AuctionState, hand: int) -> Verdict:
        switches, seed, book = self._switches, self._judge.seed, turn.choose(hand)
        if "M" in switches and (bluff := psyche(turn, hand, seed)):
            return Verdict(bluff, book)
        find = wide_alternatives if "A" in switches else alternatives
        rivals = [] if "z" in switches else find(turn, hand, book)
        is_asked = bool(rivals) and self._going_on < 1
        if is_asked and chance_of_going_on(turn, hand, book.call, seed) >= self._going_on:
            rivals = []
        return self._judge.verdict(turn, hand, rivals, drops="A" not in switches)

"""The robot's calls and cards in GIB's dialogue, as the switches ask, and its reasons for them."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from redouble.bridge.auctions import Call
from redouble.bridge.cards import Card, Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import InputError
from redouble.bridge.positions import Position
from redouble.bridge.scoring import Scoring
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import counted, percent
from redouble.gib.auctions import RuleListing, descriptions_for
from redouble.gib.switches import Switches
from redouble.parallel.executor import Executor, available_cores
from redouble.parallel.lease import IdleTools, Lease
from redouble.reports.bid import explanation_text, verdict_text
from redouble.reports.play import decision_lines
from redouble.robot.bidding.book import AuctionState, SystemPair
from redouble.robot.bidding.inference.explanation import explain
from redouble.robot.bidding.simulation.alternatives import (
    chance_of_going_on,
    psyche,
    wide_alternatives,
)
from redouble.robot.bidding.simulation.borel import DEFAULT_SAMPLES, Judge, Verdict
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.results import CardDecision, DeclarerPlan, PlayedCard
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.solver.solver import own_solver

Trace: TypeAlias = Callable[[str], None]

_SCORINGS = {"I": Scoring.IMPS, "J": Scoring.MATCHPOINTS, "K": Scoring.TOTAL, "L": Scoring.PAR}
# GIB's own defaults. The samples are the deals for one card.
_SAMPLES, _MOST_SAMPLES = 50, 250
_SIGNAL_WEIGHT, _BIDDING_TRUST, _GOING_ON = 1.2, 0.5, 0.55
# The deals for one call, with -P and with -A or -U.
_HASTY_SAMPLES, _PROBLEM_SAMPLES = DEFAULT_SAMPLES // 5, DEFAULT_SAMPLES * 4
# GIB's 60 seconds, by the tricks left. The rest is for the later tricks, which are always quick.
_MOST_SECONDS = {13: 14, 12: 11, 11: 9, 10: 7, 9: 5}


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
        try:
            settings = replace(settings, **values)
        except InputError as error:
            raise InputError(f"-{letter}: {error}") from None
    return settings


def _scoring(switches: Switches) -> Scoring:
    letters = switches.among("IJKL")
    if len(letters) > 1:
        raise InputError(f"-{letters[0]} and -{letters[1]} are two forms of scoring: give one")
    return _SCORINGS[letters[0] if letters else "L" if "U" in switches else "I"]


class RobotBidder:
    """Chooses the calls of any seat, from that seat's view. `trace` takes what -s and -t give."""

    def __init__(
        self, switches: Switches, settings: PlaySettings, systems: SystemPair, trace: Trace
    ) -> None:
        self._switches, self._systems, self._trace = switches, systems, trace
        if "z" in switches and (clash := switches.among("AM")):
            raise InputError(f"-z keeps to the book, and -{clash[0]} leaves it: give one of them")
        # The book knows nothing of part scores, so it bids on just where the robot should stop.
        weighs_all = "A" in switches or any(settings.part_scores)
        self._going_on = switches.number("p", 1 if weighs_all else _GOING_ON)
        if not 0 <= self._going_on <= 1:
            raise InputError(f"-p is a chance from 0 to 1, not {self._going_on:g}")
        samples = _PROBLEM_SAMPLES if switches.among("AU") else DEFAULT_SAMPLES
        self._judge = Judge(
            _HASTY_SAMPLES if "P" in switches else samples,
            Scoring.IMPS if settings.scoring is Scoring.PAR else settings.scoring,
            settings.seed,
            Executor(settings.threads),
            part_scores=settings.part_scores,
        )
        self._descriptions, self._listing = descriptions_for(switches), RuleListing.of(switches)

    def call(self, view: PlayerView) -> tuple[Call, str]:
        """The call, and its meaning."""
        switches, calls = self._switches, view.calls
        state = self._systems.state(view.dealer, view.vulnerability, calls)
        if "t" in switches and calls:
            self._trace(explanation_text(explain(state)))
        if self._listing and self._listing.length == len(calls):
            print(self._listing.text(state, view.hand))
        elif "t" in switches:
            self._trace(RuleListing(len(calls)).text(state, view.hand))
        verdict = self._verdict(state, view.hand)
        if switches.among("stA"):
            self._trace(f"The book's call is {verdict.book.call}: {verdict.book.meaning}")
            if verdict.candidates:
                self._trace(verdict_text(verdict, self._judge.scoring).partition("\n\n")[2])
        choice = verdict.choice
        return choice.call, self._descriptions.of((*calls, choice.call)) or choice.meaning

    def _verdict(self, state: AuctionState, hand: int) -> Verdict:
        switches, seed, book = self._switches, self._judge.seed, state.choose(hand)
        if "M" in switches and (bluff := psyche(state, hand, seed)):
            return Verdict(bluff, book)
        if "z" in switches or (
            self._going_on < 1
            and chance_of_going_on(state, hand, book.call, seed) >= self._going_on
        ):
            return Verdict(book, book)
        rivals = wide_alternatives(state, hand, book) if "A" in switches else None
        return self._judge.verdict(state, hand, rivals, drops="A" not in switches)


class _TimeLimitedRobot(Robot):
    """Plays as a robot with no clock does, except on freak deals that take minutes to solve."""

    def seconds_for(self, view: PlayerView) -> float | None:
        seconds = _MOST_SECONDS.get(view.tricks_left)
        return seconds and seconds / (2 if view.is_declaring else 1)


class _Thought(NamedTuple):
    """A decision made in advance, with the robot as that left it and what it said meanwhile."""

    decision: CardDecision
    robot: Robot
    reports: list[str]


class Player:
    """Chooses the cards of any seat, from that seat's view. `trace` takes what -s and -t give."""

    def __init__(
        self, switches: Switches, settings: PlaySettings, systems: SystemPair, trace: Trace
    ) -> None:
        self._switches, self._settings, self._trace = switches, settings, trace
        self._explains = bool(switches.among("st"))
        kind = Robot if switches.among("TmU") else _TimeLimitedRobot
        self._robots = {seat: kind(settings, systems, self._report) for seat in Seat}
        self.pondering, self._this_thread = Pondering(self._think_ahead), threading.local()
        self._explained: set[PlayerView] = set()

    def card(self, view: PlayerView) -> Card:
        if thought := self.pondering.reply(view):
            decision, self._robots[view.seat], reports = thought
            self._tell(["Thought out while waiting.", *reports])
        else:
            decision = self._robots[view.seat].decide(view)
        settings = self._settings
        if "t" in self._switches and decision.samples:
            count = settings.declaring_samples if view.is_declaring else settings.defending_samples
            beliefs = self._robots[view.seat].beliefs(view)
            self._tell(_sampled_layouts(beliefs, count, decision.samples))
        if self._explains:
            self._tell(_summary(view, decision, settings.scoring))
            if decision.is_planned and not decision.plan:
                self._tell(self._unstated_line(view))
            self._explained.add(view)
        return decision.card

    def _unstated_line(self, view: PlayerView) -> Iterator[str]:
        """One taken up while thinking through forced cards, which a robot on a clock does not."""
        # A copy, since a robot forgets the turns after the one that it is asked about.
        robot = copy(self._robots[view.seat])
        for count in reversed(range(0 if self._settings.seconds else len(view.played))):
            earlier = replace(view, played=view.played[:count])
            if earlier.turn.side != view.seat.side or len(earlier.legal_cards()) == 1:
                continue
            decision = robot.decide(earlier)
            is_followed = decision.is_planned and decision.card == view.played[count]
            if earlier in self._explained or not is_followed:
                return
            if decision.plan:
                yield f"It keeps to the line that it took up at trick {count // 4 + 1}."
                yield from _plan_lines(decision.plan, view.declarer.after())
                return

    def _think_ahead(self, view: PlayerView) -> _Thought:
        # A copy, so that a card that is never played leaves no mark on the robot's line.
        robot, self._this_thread.reports = copy(self._robots[view.seat]), []
        return _Thought(robot.decide(view), robot, self._this_thread.reports)

    def _report(self, line: str) -> None:
        if hasattr(self._this_thread, "reports"):
            self._this_thread.reports.append(line)
        else:
            self._tell([line])

    def _tell(self, lines: Iterable[str]) -> None:
        for line in lines if self._explains else ():
            self._trace(line)


class Pondering:
    """For -R: works out the robot's replies on another thread, while the console is silent."""

    def __init__(self, think: Callable[[PlayerView], _Thought]) -> None:
        self._think = think
        self._idle: IdleTools = []
        self._lease = Lease(self._idle)
        self._pool: ThreadPoolExecutor | None = None
        self._replies: dict[PlayerView, Future[_Thought]] = {}

    def start(self, views: Iterable[PlayerView]) -> None:
        """In that order, and in place of any earlier ones."""
        self.stop()
        self._pool, self._lease = ThreadPoolExecutor(1), Lease(self._idle)
        self._replies = {v: self._pool.submit(self._lease.do, self._think, v) for v in views}

    def reply(self, view: PlayerView) -> _Thought | None:
        """None unless the work on it has begun. All other work stops."""
        wanted = self._replies.get(view)
        reply = None if wanted is None or wanted.cancel() else wanted.result()
        self.stop()
        return reply

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            if not all(reply.done() for reply in self._replies.values()):
                self._lease.cancel()
            self._pool.shutdown()
            self._lease.end()
        self._pool, self._replies = None, {}


def _summary(view: PlayerView, decision: CardDecision, scoring: Scoring) -> list[str]:
    lines = list(decision_lines(PlayedCard.by_robot(view.turn, decision), scoring.value))
    if decision.plan:
        lines += _plan_lines(decision.plan, view.declarer.after())
    return lines or ["There is nothing to choose."]


def _plan_lines(plan: DeclarerPlan, defender: Seat) -> Iterator[str]:
    low, high = plan.interval
    fresh = counted(plan.fresh_samples, "fresh layout")
    basis = f"on {fresh}; 95 % interval {percent(low)} to {percent(high)}"
    yield f"The line starts with {plan.card}, for {counted(plan.tricks, 'trick')}."
    yield f"Chance: {percent(plan.chance)}, {'exactly' if low == high else basis}."
    if not plan.exhaustive:
        yield "The search was cut short, so a better line may exist."
    yield f"{len(plan.layouts)} current target(s), by {defender.label}'s hand as dealt:"
    for target in plan.layouts:
        yield f"  {target.notation} -> {plan.tricks}"
        yield f"    {target.words}"
    if plan.coverage < 1:
        yield f"These make up {percent(plan.coverage)} of the chance."


def _sampled_layouts(beliefs: Beliefs, count: int, solved: int) -> list[str]:
    """Those of its draw that Monte Carlo play `solved`, with the side's tricks by card."""
    view, layouts = beliefs.view, beliefs.draw(count)
    weights, lines = layouts.weights[:solved].tolist(), []
    for hands, weight in zip(layouts.hands.tolist(), weights, strict=False):
        deal = unchecked_deal(tuple(hands))
        position = Position(deal, view.contract.strain, view.declarer.after(), view.played)
        won, values = position.tricks_won(view.seat), own_solver().card_values(position)
        tricks = " ".join(f"{card}={won + more}" for card, more in values.items())
        lines.append(f"{100 * weight / sum(weights):5.1f} %  {deal}  {tricks}")
    return lines

"""Ranks the book's decisions by what they lose against the other legal calls.

One deal says little, since some call always wins by luck. So the trials are grouped by the rule
that was used, the kind of call that was tried, and the hand's strength. A group counts only for the
gain that is beyond doubt.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from redouble.bridge.auctions import CALLS, PASS, Call
from redouble.bridge.cards import lengths_in
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import imps
from redouble.robot.bidding.book import NO_RULE, AuctionState
from redouble.stats.intervals import standard_error
from tools.bidding_training.tables import tables

_TRIALS_A_DEAL, _POINTS_A_BAND = 8, 4
_FEWEST_TRIALS, _DOUBT, _GROUPS_SHOWN, _EXAMPLES_SHOWN = 8, 2, 40, 2
_GAMES = ("3NT", "4H", "4S")


class Group(NamedTuple):
    """Decisions of one kind, and the kind of call that was tried in their place."""

    rule: str
    other: str
    points: str


Trials = dict[Group, list[tuple[int, str]]]


def trials_in(cards: tuple[str, ...], path: Path) -> Trials:
    chance, found = Random(path.stem), defaultdict(list)
    for table in tables(path, chance, cards):
        *turns, end = table.turns()
        own = table.score(end)
        others = [
            (state, call, kind)
            for state in turns
            if state.seat.side in table.pupils
            for call, kind in _other_calls(state, table.hands[state.seat]).items()
        ]
        for state, call, kind in chance.sample(others, min(_TRIALS_A_DEAL, len(others))):
            hand = Hand(table.hands[state.seat])
            made, bound = state.choose(hand.bits)
            rule = f"{bound.rule.place} {bound.rule.meaning}" if bound else NO_RULE
            low = hand.hcp // _POINTS_A_BAND * _POINTS_A_BAND
            gain = imps(table.score(state, call) - own) * (-1 if state.seat.side else 1)
            example = f"{hand} after {' '.join(state.calls)}: {call}, not {made}"
            found[Group(rule, kind, f"{low}-{low + _POINTS_A_BAND - 1}")].append((gain, example))
    return dict(found)


def _other_calls(state: AuctionState, hand: int) -> dict[Call, str]:
    """The pass, the double, and the cheapest bid and the game in each likely strain."""
    facts, lengths = state.facts, dict(zip("SHDC", lengths_in(hand), strict=True))
    partners = {step.call[1:] for step in state.steps[-2::-4] if not step.obligation.artificial}
    kinds: dict[Call, str] = {} if facts.is_forced else {PASS: "a pass"}
    if facts.doubling and not facts.is_ours:
        kinds[facts.doubling] = "a double"
    for call in (call for call in CALLS if call.is_bid and facts.allows(call)):
        strain = call[1:]
        if strain == "NT" or lengths[strain] >= (3 if strain in partners else 5):
            what = "notrump" if strain == "NT" else "a raise" if strain in partners else "a suit"
            if not any(each[1:] == strain for each in kinds):
                kinds[call] = f"{what} at level {call.level}"
            elif call in _GAMES and Hand(hand).hcp >= 8:
                kinds[call] = f"{what} to game"
    kinds.pop(state.choose(hand).call, None)
    return kinds


def report(parts: Iterable[Trials]) -> None:
    groups = defaultdict(list)
    for part in parts:
        for group, trials in part.items():
            groups[group] += trials
    sure = {}
    for group, trials in groups.items():
        if (count := len(trials)) >= _FEWEST_TRIALS:
            total, squares = (sum(gain**power for gain, _ in trials) for power in (1, 2))
            sure[group] = total - _DOUBT * count * standard_error(count, total, squares)
    gaining = (group for group, gain in sure.items() if gain > 0)
    for group in sorted(gaining, key=sure.__getitem__, reverse=True)[:_GROUPS_SHOWN]:
        trials = groups[group]
        mean = sum(gain for gain, _ in trials) / len(trials)
        print(
            f"{mean:+.1f} IMPs in {len(trials)} trials: {group.other}, with {group.points} points"
        )
        print(f"  in place of {group.rule}")
        for _, example in sorted(trials, reverse=True)[:_EXAMPLES_SHOWN]:
            print(f"    {example}")
